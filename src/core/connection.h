/* connection.h - how to reach a provider: the same for the workspace's own and for added ones. */
#pragma once

#include "base/error.h"
#include "core/vendor.h"

/* As it was written: any value may be NULL, and base_url and api_key may hold ${NAME}. */
struct connection_spec {
	const char *name, *vendor, *base_url, *api, *api_key;
};

struct connection {
	char *name; /* in prices, usage and the log */
	const struct vendor *vendor;
	enum wire_format wire;
	char *base_url; /* without a slash at its end */
	char *api_key;	/* NULL for a server that needs none */
	bool is_local;	/* on loopback */
};

/* Errors name the field of the spec, and have a rule. */
bool connection_init(struct connection *connection, const struct connection_spec *spec,
		     struct error *err);
void connection_clear(struct connection *connection);
#define auto_connection __attribute__((cleanup(connection_clear)))

/* For any server of the operator's. Takes the slashes off the end of `url`. */
bool connection_check_url(const char *field, char *url, bool *is_local, struct error *err);
