/* nginx.h - setting up a private nginx in the runtime directory. */
#pragma once

#include "cli/server/child.h"
#include "cli/server/listener.h"

/* Under a root server, nginx runs as this user and group, which no account has. */
enum { NGINX_HOST_ID = 65532 };

/* The listeners that it passes requests to. */
struct nginx_upstreams {
	int pool, intake;
};

/*
 * Writes the configuration, binds the upstreams where only nginx can reach them, and describes how
 * to start nginx. The caller owns *nginx and *upstreams.
 */
bool nginx_prepare(const struct workspace *workspace, const char *directory,
		   const struct listener *listener, struct child *nginx,
		   struct nginx_upstreams *upstreams, struct error *err);
bool nginx_is_ready(const char *directory);
