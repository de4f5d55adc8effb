/*
 * listener.h - the sockets that nginx and the pool accept on.
 *
 * The supervisor binds them, so connections wait in their queues while a process is replaced.
 */
#pragma once

#include <netinet/in.h>

#include "base/error.h"

enum { LISTENER_BACKLOG = 4096 };

struct listener {
	int fd;
	int port;
	bool is_loopback;
	char authority[sizeof("[]:65535") + INET6_ADDRSTRLEN]; /* address and port, as in a URL */
};

/* A port of 0 picks a free one. */
bool listener_open_tcp(const char *host, int port, struct listener *out, struct error *err);
bool listener_open_unix(const char *path, int *out, struct error *err);
