/* server_address.h - which server a command calls, and with which key. */
#pragma once

#include "base/error.h"

enum { DEFAULT_PORT = 3000 };

struct server_address {
	char *url;     /* with no slash at its end */
	char *api_key; /* or NULL */
	bool is_local;
	bool is_encrypted;
};

/* --url, --port and --api-key. */
extern const GOptionEntry server_address_options[];

/* From those options, and else from the environment. *out lasts as long as the program. */
bool server_address_get(const struct server_address **out, struct error *err);
