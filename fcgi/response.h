/*
 * response.h - HTTP responses as FastCGI records, for the pool and the relay alike.
 *
 * libfcgi reads requests, but we frame responses ourselves: its writer blocks, sends 8 KiB at a
 * time, and cannot follow a connection into another process.
 */
#pragma once

#include "base/error.h"

/* Each appends records to `wire`. */
void response_write_json(GString *wire, const char *request_id, const GString *body, bool replayed);
/* `official` picks the names of error types that the official SDK expects. */
void response_write_error(GString *wire, const char *request_id, const struct error *err,
			  bool official);

void response_begin_stream(GString *wire, const char *request_id);
void response_write_part(GString *wire, const char *bytes, size_t size);
void response_end(GString *wire);
