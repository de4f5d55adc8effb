/*
 * Preloaded into the server, this models a disk that keeps only what was synced. Each sync of the
 * database or its log copies that file into the directory $FRAGILE_DISK, which is therefore what a
 * power cut would leave. A test asks for a fault by creating one of these there:
 *
 *   power-off       no sync completes any more
 *   fail-sync       the next sync fails
 *   freeze-NAME     the process of that name stops itself in its next write to the log
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>

#include "base/cleanup.h"

/* Long enough for whoever does not wait for it to be caught out. */
enum { SYNC_US = 5000, COPY_BYTES = 1 << 30 };

static int open_disk(void)
{
	return open(getenv("FRAGILE_DISK") ?: "", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The name of the file if it is one of the two, or NULL. */
static const char *database_name(int fd)
{
	char link[sizeof("/proc/self/fd/2147483647")], path[PATH_MAX] = "";

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (readlink(link, path, sizeof(path) - 1) < 0)
		return NULL;
	if (!strcmp(basename(path), "data.db"))
		return "data.db";
	return strcmp(basename(path), "data.db-wal") ? NULL : "data.db-wal";
}

int fdatasync(int fildes)
{
	const char *name = database_name(fildes);
	auto_fd int disk = open_disk();
	off_t offset = 0;

	if (!name)
		return 0;
	if (!unlinkat(disk, "fail-sync", 0)) {
		errno = EIO;
		return -1;
	}
	flock(disk, LOCK_EX);

	auto_fd int copy = openat(disk, "copy", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	while (sendfile(copy, fildes, &offset, COPY_BYTES) > 0)
		;
	usleep(SYNC_US);
	while (!faccessat(disk, "power-off", F_OK, 0))
		usleep(SYNC_US);
	return renameat(disk, "copy", disk, name);
}

int fsync(int fd)
{
	return fdatasync(fd);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
	char request[NAME_MAX];
	auto_fd int disk = open_disk();

	snprintf(request, sizeof(request), "freeze-%s", program_invocation_short_name);
	if (database_name(fd) && !unlinkat(disk, request, 0))
		raise(SIGSTOP);
	return syscall(SYS_pwrite64, fd, buf, n, offset);
}
