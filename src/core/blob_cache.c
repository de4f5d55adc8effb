#include "core/blob_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/cleanup.h"

/* The lock makes a use and a drop exclude each other. It is held for a few system calls. */
bool blob_cache_use(int fd)
{
	static const struct timespec accessed[] = { { .tv_nsec = UTIME_NOW },
						    { .tv_nsec = UTIME_OMIT } };
	struct stat file;

	if (flock(fd, LOCK_SH | LOCK_NB) || fstat(fd, &file) || !file.st_nlink)
		return false;
	futimens(fd, accessed); /* fails only where nothing could be dropped either */
	flock(fd, LOCK_UN);
	return true;
}

bool blob_cache_drop(const char *path, int64_t since_ms, int64_t *used_at_ms, struct error *err)
{
	auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat file;

	*used_at_ms = 0;
	if (fd < 0 && errno == ENOENT)
		return true;
	if (fd < 0 || flock(fd, LOCK_EX) || fstat(fd, &file))
		return fail_errno(err, "Cannot lock %s", path);

	int64_t accessed_ms = file.st_atim.tv_sec * 1000 + file.st_atim.tv_nsec / 1000000;

	if (accessed_ms <= since_ms)
		return !unlink(path) || fail_errno(err, "Cannot remove %s", path);
	*used_at_ms = accessed_ms;
	return true;
}
