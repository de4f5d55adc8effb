#include "jobs/toolserver/tree.h"

#include <endian.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "jobs/toolserver/call.h"

enum {
	/* File times move in ticks, so what changed this recently may change again unseen. */
	SETTLING_MS = 25,
	/* Of a directory, such that any name in it still makes a path. */
	MAX_DIRECTORY_BYTES = PATH_MAX - NAME_MAX - 2,
};

struct batch {
	char bytes[FRAME_MAX_DATA_BYTES];
	size_t size, total;
};

static void drop_walk(FTS **walk)
{
	int problem = errno;

	if (*walk)
		fts_close(*walk);
	errno = problem;
}
#define auto_walk __attribute__((cleanup(drop_walk)))

static FTS *begin_walk(const char *root)
{
	return fts_open((char *[]){ (char *)root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
}

static int64_t to_ms(struct timespec time)
{
	return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* Whatever changes a file moves its ctime, which no command can set. */
static uint64_t stamp_of(const struct stat *file)
{
	uint64_t changed_ns = file->st_ctim.tv_sec * 1000000000ULL + file->st_ctim.tv_nsec;

	if (clock_wall_ms() - to_ms(file->st_ctim) < SETTLING_MS)
		return 0;
	return (changed_ns ^ file->st_ino * 0x9e3779b97f4a7c15U) | 1;
}

static void append(struct batch *batch, const void *bytes, size_t size)
{
	memcpy(batch->bytes + batch->size, bytes, size);
	batch->size += size;
	batch->total += size;
}

static void flush(struct batch *batch)
{
	if (batch->size)
		call_send(FRAME_DATA, 0, batch->bytes, batch->size);
	batch->size = 0;
}

static void add_record(struct batch *batch, const FTSENT *entry, const char *path,
		       bool is_unreadable)
{
	const struct stat *file = entry->fts_statp;
	char target[PATH_MAX];
	ssize_t target_size =
		S_ISLNK(file->st_mode) ? readlink(entry->fts_path, target, sizeof(target)) : 0;
	struct tree_record record = { htole64(file->st_size),	     htole64(stamp_of(file)),
				      htole64(to_ms(file->st_mtim)), htole16(file->st_mode),
				      htole16(is_unreadable),	     htole16(strlen(path)),
				      htole16(target_size) };

	if (target_size < 0) /* it has just gone */
		return;
	if (batch->size + sizeof(record) + strlen(path) + target_size > sizeof(batch->bytes))
		flush(batch);
	append(batch, &record, sizeof(record));
	append(batch, path, strlen(path));
	append(batch, target, target_size);
}

/* The errno that keeps the walk from the entry, or from what is in it. Else 0. */
static int obstacle_of(const FTSENT *entry)
{
	switch (entry->fts_info) {
	case FTS_D:
		if (entry->fts_pathlen > MAX_DIRECTORY_BYTES)
			return ENAMETOOLONG;
		return access(entry->fts_path, R_OK | X_OK) ? errno : 0;
	case FTS_NS:
	case FTS_DNR:
	case FTS_ERR:
		return entry->fts_errno;
	default:
		return 0;
	}
}

bool tree_send(const char *root, long long limit)
{
	static struct batch batch;
	auto_walk FTS *walk = access(root, R_OK | X_OK) ? NULL : begin_walk(root);

	if (!walk)
		return false;
	batch.size = batch.total = 0;
	for (FTSENT *entry; (entry = fts_read(walk));) {
		int obstacle = obstacle_of(entry);
		bool is_closed = obstacle && entry->fts_info == FTS_D;

		if (is_closed)
			fts_set(walk, entry, FTS_SKIP);
		if (obstacle == ENOENT || obstacle == ENOTDIR) /* it has just gone */
			continue;
		errno = obstacle;
		if (obstacle && !is_closed)
			return false;
		if (!entry->fts_level || entry->fts_info == FTS_DP)
			continue;
		errno = EFBIG;
		if (!limit-- || batch.total > TREE_MAX_BYTES - sizeof(batch.bytes))
			return false;
		add_record(&batch, entry, entry->fts_path + strlen(root) + 1, is_closed);
	}
	flush(&batch);
	return true;
}

bool tree_remove(const char *root)
{
	auto_walk FTS *walk = begin_walk(root);

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D)
			chmod(entry->fts_path, S_IRWXU); /* or it could not be emptied */
		else if (remove(entry->fts_path) && errno != ENOENT)
			return false;
	}
	return walk;
}
