/* nginx.h - setting up a private nginx in the runtime directory. */
#pragma once

#include "cli/server/listener.h"

/* Under a root server, nginx runs as this user and group, which no account has. */
enum { NGINX_HOST_ID = 65532 };
/* Tells it that it inherits its listener, as its first descriptor after the standard three. */
#define NGINX_ENVIRONMENT "NGINX=3;"

/*
 * Writes the configuration and binds the pool's socket, where only nginx can reach it. The
 * caller owns *argv and *pool_listener.
 */
bool nginx_prepare(const char *directory, const struct listener *listener, char ***argv,
		   int *pool_listener, struct error *err);
bool nginx_is_ready(const char *directory);
