#include "jobs/sandbox/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "core/stack.h"
#include "jobs/sandbox/bubblewrap.h"

/* Under root, a sandbox is another user than the runner. */
enum { READABLE = 0644, ENTERABLE = 0755 };

/* Makes each missing directory of `path` up to its last slash, from the byte `known` on. */
static bool make_parents(const char *path, size_t known, struct error *err)
{
	g_autofree char *prefix = g_strdup(path);

	for (char *slash = prefix + known; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(prefix, ENTERABLE) ? errno != EEXIST : chmod(prefix, ENTERABLE))
			return fail_errno(err, "Cannot make a directory for a sandbox");
	}
	return true;
}

bool shelf_make_mount_point(const char *directory, const char *place, struct error *err)
{
	g_autofree char *mount_point = g_strconcat(directory, place, "/", NULL);

	return make_parents(mount_point, strlen(directory), err);
}

bool shelf_make(const char *directory, struct error *err)
{
	return shelf_make_mount_point(directory, SANDBOX_OUTPUTS, err);
}

void shelf_remove_unused(const char *directory)
{
	g_autofree char *path = g_strconcat(directory, SANDBOX_OUTPUTS, NULL);

	while (strlen(path) > strlen(directory) && !rmdir(path))
		*strrchr(path, '/') = '\0';
}

void shelf_draft_init(struct shelf_draft *draft, const char *session_id, const char *place,
		      int64_t version)
{
	g_autofree char *directory = g_build_filename(stack.workspace.sandboxes, session_id, NULL);
	g_autofree char *flat = g_strdelimit(g_strdup(place), "/", '.');

	/* Nothing here is synced, so it is trusted only until the server next starts. */
	*draft = (struct shelf_draft){
		.place = g_strconcat(directory, place, NULL),
		.staging = g_strconcat(directory, "/staging", NULL),
		.mark = g_strconcat(directory, "/stocked", flat, NULL),
		.label = g_strdup_printf("%" PRId64 " %" PRId64, version,
					 stack.state->started_at_ms),
	};
}

void shelf_draft_clear(struct shelf_draft *draft)
{
	g_free(draft->place);
	g_free(draft->staging);
	g_free(draft->mark);
	g_free(draft->label);
}

bool shelf_is_current(const struct shelf_draft *draft)
{
	g_autofree char *label = g_file_read_link(draft->mark, NULL);

	return !g_strcmp0(label, draft->label);
}

bool shelf_begin(const struct shelf_draft *draft, struct error *err)
{
	g_autofree char *inside = g_strconcat(draft->staging, "/", NULL);
	size_t known = strlen(stack.workspace.sandboxes);

	return file_remove_tree(draft->staging, err) && make_parents(inside, known, err) &&
	       make_parents(draft->place, known, err);
}

/* The caller owns the result, whose parents exist. */
static char *make_room(const struct shelf_draft *draft, const char *path, struct error *err)
{
	g_autofree char *target = g_build_filename(draft->staging, path, NULL);

	g_assert(path_stays_below(path));
	return make_parents(target, strlen(draft->staging), err) ? g_steal_pointer(&target) : NULL;
}

static int create(const struct shelf_draft *draft, const char *path, mode_t mode, struct error *err)
{
	g_autofree char *target = make_room(draft, path, err);
	auto_fd int fd = target ? open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;

	if (fd >= 0 && !fchmod(fd, mode))
		return take_fd(&fd);
	if (target)
		error_set_errno(err, "Cannot make a file for a sandbox");
	return -1;
}

bool shelf_add_range(const struct shelf_draft *draft, const char *path, bool is_executable, int fd,
		     int64_t offset, int64_t size, struct error *err)
{
	auto_fd int copy = create(draft, path, is_executable ? ENTERABLE : READABLE, err);

	for (off_t at = offset; copy >= 0 && at < offset + size;) {
		errno = ENODATA;
		if (sendfile(copy, fd, &at, offset + size - at) <= 0)
			return fail_errno(err, "Cannot copy a file for a sandbox");
	}
	return copy >= 0;
}

bool shelf_add_text(const struct shelf_draft *draft, const char *path, const char *text,
		    size_t size, struct error *err)
{
	auto_fd int fd = create(draft, path, READABLE, err);

	errno = ENOSPC; /* which is what a short write means */
	return fd >= 0 && (write(fd, text, size) == (ssize_t)size ||
			   fail_errno(err, "Cannot write a file for a sandbox"));
}

bool shelf_add_blob(const struct shelf_draft *draft, const char *path, int fd, struct error *err)
{
	g_autofree char *source = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autofree char *target = make_room(draft, path, err);

	return target && (!linkat(AT_FDCWD, source, AT_FDCWD, target, AT_SYMLINK_FOLLOW) ||
			  shelf_add_range(draft, path, false, fd, 0, lseek(fd, 0, SEEK_END), err));
}

bool shelf_commit(const struct shelf_draft *draft, struct error *err)
{
	unsigned flags = g_file_test(draft->place, G_FILE_TEST_EXISTS) ? RENAME_EXCHANGE : 0;

	unlink(draft->mark);
	if (renameat2(AT_FDCWD, draft->staging, AT_FDCWD, draft->place, flags) ||
	    symlink(draft->label, draft->mark))
		return fail_errno(err, "Cannot give a sandbox its files");
	return file_remove_tree(draft->staging, err);
}
