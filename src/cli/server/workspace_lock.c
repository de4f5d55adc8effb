#include "cli/server/workspace_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

#include "base/cleanup.h"
#include "base/clock.h"

/* The processes of a server that was killed take a moment to follow it. */
enum { LIVE_OWNER_WAIT_MS = 300, DEAD_OWNER_WAIT_MS = 10000, RETRY_US = 5000 };

static pid_t read_owner(int fd)
{
	char text[sizeof("2147483647\n")] = "";

	return pread(fd, text, sizeof(text) - 1, 0) > 0 ? (pid_t)strtol(text, NULL, 10) : 0;
}

bool workspace_lock(const struct workspace *workspace, int *fd, struct error *err)
{
	auto_fd int lock = open(workspace->lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	int64_t start_ms = clock_steady_ms();

	if (lock < 0)
		return fail_errno(err, "Cannot open %s", workspace->lock);
	while (flock(lock, LOCK_EX | LOCK_NB)) {
		if (errno != EWOULDBLOCK)
			return fail_errno(err, "Cannot lock %s", workspace->lock);

		pid_t owner = read_owner(lock);
		bool alive = owner > 0 && (!kill(owner, 0) || errno == EPERM);

		if (clock_steady_ms() - start_ms >
		    (alive ? LIVE_OWNER_WAIT_MS : DEAD_OWNER_WAIT_MS))
			return fail(
				err, ERR_CONFLICT,
				"A server is already running in this workspace, as process %d. Stop "
				"it with `kill %d`, or choose another workspace with --workspace.",
				owner, owner);
		g_usleep(RETRY_US);
	}
	/* The number only serves the message above, so a full disk need not stop the server. */
	if (!ftruncate(lock, 0))
		dprintf(lock, "%d\n", getpid());
	*fd = take_fd(&lock);
	return true;
}

pid_t workspace_lock_holder(const struct workspace *workspace)
{
	auto_fd int lock = open(workspace->lock, O_RDONLY | O_CLOEXEC);

	/* A server that is starting waits out the moment for which this may hold it. */
	return lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) ? read_owner(lock) : 0;
}
