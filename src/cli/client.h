/* client.h - calls to a running server, for the commands that are its clients. */
#pragma once

#include "base/json.h"

/* --port and --api-key. */
extern const GOptionEntry client_options[];

/* A `body` of NULL makes it a GET. The caller owns *out. An error from the server is a failure. */
bool client_call(const char *path, const char *body, json_object **out, struct error *err);

/* Returns false to end the stream. */
typedef bool client_listener(void *context, json_object *event);
/* Succeeds only if the listener ends the stream. */
bool client_stream(const char *path, const char *body, client_listener *listener, void *context,
		   struct error *err);
