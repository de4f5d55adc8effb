/*
 * response.h - HTTP responses as FastCGI records, for the pool and the relay alike.
 *
 * libfcgi reads requests, but we frame responses ourselves: its writer blocks, sends 8 KiB at a
 * time, and cannot follow a connection into another process.
 */
#pragma once

#include "base/error.h"

enum response_mark { RESPONSE_REPLAYED = 1 << 0, RESPONSE_ACCEPTED = 1 << 1 /* 202 */ };

/* Each appends records to `wire`. */
void response_write_json(GString *wire, const char *request_id, const GString *body,
			 unsigned marks);
/*
 * Logs an internal error, whose text the client does not get. `beside` is an object whose members
 * go next to "error", or NULL. `official` picks the names of types that the official SDK expects.
 */
void response_write_error(GString *wire, const char *request_id, const struct error *err,
			  const char *beside, bool official);

void response_begin_stream(GString *wire, const char *request_id);
void response_write_part(GString *wire, const char *bytes, size_t size);
void response_end(GString *wire);
