/*
 * cleanup.h - ownership that shows in a declaration, for what GLib's g_auto* do not cover.
 *
 * Needs only libc, so that the tool server can use it too.
 */
#pragma once

#include <unistd.h>

/* Closes *fd unless it is already -1, and makes it so. */
static inline void drop_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static inline int take_fd(int *fd)
{
	int taken = *fd;
	*fd = -1;
	return taken;
}

#define auto_fd __attribute__((cleanup(drop_fd)))
#define MUST_CHECK __attribute__((warn_unused_result))
