#include "jobs/toolserver/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "jobs/toolserver/files.h"
#include "jobs/toolserver/tree.h"

/* Each operation returns false with errno set. */

static long long number(const struct call *call, const char *name)
{
	return strtoll(call_text(call, name), NULL, 10);
}

static bool list(const struct call *call, const char *path)
{
	return tree_send(path, number(call, "limit"));
}

static bool get(const struct call *call, const char *path)
{
	static char piece[FRAME_MAX_DATA_BYTES];
	auto_fd int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat file;

	if (fd < 0 || fstat(fd, &file))
		return false;
	errno = S_ISREG(file.st_mode) ? EFBIG : EINVAL;
	if (!S_ISREG(file.st_mode) || file.st_size > number(call, "limit"))
		return false;
	/* No further than it reached at first, since a background job may keep adding to it. */
	for (off_t left = file.st_size; left;) {
		ssize_t size =
			read(fd, piece, left < (off_t)sizeof(piece) ? (size_t)left : sizeof(piece));

		if (size <= 0)
			return !size;
		call_send(FRAME_DATA, 0, piece, size);
		left -= size;
	}
	return true;
}

/* Reads every piece, whatever becomes of them, so that the channel stays in step. */
static bool receive_into(int fd, long long size)
{
	int problem = fd < 0 ? errno : 0;

	while (size > 0) {
		struct call piece = call_receive();

		errno = ENOSPC; /* which is what a short write means */
		if (!problem && write(fd, piece.payload, piece.size) != (ssize_t)piece.size)
			problem = errno;
		size -= (long long)piece.size;
		free(piece.payload);
	}
	errno = problem;
	return !problem;
}

static bool put(const struct call *call, const char *path)
{
	long long mtime_ms = number(call, "mtime_ms");
	struct timespec times[] = { { .tv_nsec = UTIME_OMIT },
				    { mtime_ms / 1000,
				      mtime_ms ? mtime_ms % 1000 * 1000000 : UTIME_OMIT } };
	auto_free char *scratch = NULL;

	if (asprintf(&scratch, "%.*s.arriving-XXXXXX", (int)(basename(path) - path), path) < 0)
		abort();
	make_parents(path);

	auto_fd int fd = mkostemp(scratch, O_CLOEXEC);

	if (receive_into(fd, number(call, "size")) && !fchmod(fd, number(call, "mode")) &&
	    !futimens(fd, times) && !rename(scratch, path))
		return true;

	int problem = errno;

	unlink(scratch);
	errno = problem;
	return false;
}

static bool make_directory(const struct call *call, const char *path)
{
	make_parents(path);
	return (!mkdir(path, S_IRWXU) || errno == EEXIST) && !chmod(path, number(call, "mode"));
}

static bool make_link(const struct call *call, const char *path)
{
	make_parents(path);
	return !symlink(call_text(call, "target"), path);
}

static bool remove_tree(const struct call *call, const char *path)
{
	return tree_remove(path);
}

void transfer_serve(const struct call *call)
{
	static const struct {
		const char *name;
		bool (*perform)(const struct call *call, const char *path);
	} operations[] = {
		{ "list", list },
		{ "get", get },
		{ "put", put },
		{ "mkdir", make_directory },
		{ "link", make_link },
		{ "remove", remove_tree },
		{ 0 },
	};
	size_t i = 0;

	while (operations[i].name && strcmp(operations[i].name, call_tool(call)) != 0)
		i++;
	if (!operations[i].name)
		abort(); /* the runner knows them */

	bool ok = operations[i].perform(call, call_text(call, "path"));
	const char *reason = ok ? "" : strerrorname_np(errno) ?: "EIO";

	call_answer(0, ok, reason, strlen(reason));
}
