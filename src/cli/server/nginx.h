/* nginx.h - setting up a private nginx in the runtime directory. */
#pragma once

#include "cli/server/child.h"
#include "cli/server/listener.h"

/* Under a root server, nginx runs as this user and group, which no account has. */
enum { NGINX_HOST_ID = 65532 };

/*
 * Writes the configuration, binds the pool's socket where only nginx can reach it, and describes
 * how to start nginx. The caller owns *nginx and *pool_listener.
 */
bool nginx_prepare(const char *directory, const struct listener *listener, struct child *nginx,
		   int *pool_listener, struct error *err);
bool nginx_is_ready(const char *directory);
