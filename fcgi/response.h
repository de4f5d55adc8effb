/*
 * response.h - HTTP responses as FastCGI records, for the pool and the relay alike.
 *
 * libfcgi reads requests, but we frame responses ourselves: its writer blocks, sends 8 KiB at a
 * time, and cannot follow a connection into another process.
 */
#pragma once

#include "base/error.h"

struct response_head {
	const char *request_id;
	int status;		  /* 0 for 200 */
	const char *content_type; /* NULL for JSON */
	const char *headers;	  /* more of them, each ending in CRLF, or NULL */
};

int response_status_of(const struct error *err);

/* Each of the rest appends records to `wire`. */
void response_write(GString *wire, const struct response_head *head, const GString *body);
/*
 * Logs an internal error, whose text the client does not get. `within` and `beside` are objects
 * whose members go into "error" and next to it, or NULL. `official` picks the names of types that
 * the official SDK expects.
 */
void response_write_error(GString *wire, const char *request_id, const struct error *err,
			  const char *within, const char *beside, bool official);

void response_begin(GString *wire, const struct response_head *head, size_t body_size);
void response_begin_stream(GString *wire, const char *request_id);
void response_write_part(GString *wire, const char *bytes, size_t size);
void response_end(GString *wire);
