/* peer.h - who is at the other end of a TCP connection on this machine. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct endpoint {
	const char *address; /* numeric, IPv4 or IPv6 */
	const char *port;
};

/* The owner of the client's socket. False unless that exact connection is open right now. */
bool peer_find_uid(struct endpoint client, struct endpoint server, uid_t *out);
