/* endpoint.h - HTTP requests to a provider, with its key, which must not come back out. */
#pragma once

#include "core/connection.h"
#include "jobs/model/wire.h"
#include "jobs/net/http.h"

/* As http_send(). It fills in the request's URL, from `path`, and its headers. */
bool endpoint_send(const struct connection *connection, const char *path,
		   struct http_request request, struct wakeup *wakeup,
		   struct http_response *response, struct error *err);
/*
 * Parses what the provider sent. Some quote the key that they refuse, and what they say is shown
 * to clients, so the key is masked. `text` is NUL-terminated. The caller owns *out.
 */
bool endpoint_parse(const struct connection *connection, const char *text, size_t size,
		    json_object **out, struct error *err);
/* The same for the body of a failure, which becomes a string if it is not JSON. NULL if empty. */
json_object *endpoint_parse_failure(const struct connection *connection, const GString *body);
/* Hides a key that only shows once the provider's JSON is decoded. Returns false. */
bool endpoint_mask_error(const struct connection *connection, struct error *err);
