/* channel.h - whole messages on a Unix socket, each with the descriptors that go with it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <sys/uio.h>

enum { CHANNEL_MAX_FDS = 4 };

/* The receiver gets copies of `fds`. `flags` are send(2)'s. Sets errno on failure. */
bool channel_send(int socket, const struct iovec *parts, size_t part_count, const int *fds,
		  size_t fd_count, int flags);
/*
 * Returns as recv(2) does. The caller owns the descriptors, which are close-on-exec; places in
 * `fds` for which none came are -1.
 */
ssize_t channel_receive(int socket, void *buffer, size_t size, int *fds, size_t fd_count,
			int flags);
