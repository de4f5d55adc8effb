#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"

bool file_read(const char *path, size_t max_bytes, GString *out, struct error *err)
{
	g_autoptr(GError) problem = NULL;
	g_autofree char *bytes = NULL;
	struct stat status;
	size_t size;

	if (stat(path, &status))
		return fail_errno(err, "cannot be read");
	if (!S_ISREG(status.st_mode))
		return fail(err, ERR_INVALID, "is not a regular file.");
	if ((size_t)status.st_size > max_bytes)
		return fail(err, ERR_TOO_LARGE, "is larger than %zu bytes.", max_bytes);
	if (!g_file_get_contents(path, &bytes, &size, &problem))
		return fail(err, ERR_INTERNAL, "%s.", problem->message);
	g_string_append_len(out, bytes, (gssize)size);
	return true;
}

static bool replace(const char *path, const char *text, mode_t mode, GFileSetContentsFlags flags,
		    struct error *err)
{
	g_autoptr(GError) problem = NULL;

	if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | flags,
				      (int)mode, &problem))
		return fail(err, ERR_INTERNAL, "%s.", problem->message);
	return true;
}

bool file_write(const char *path, const char *text, mode_t mode, struct error *err)
{
	return replace(path, text, mode, G_FILE_SET_CONTENTS_ONLY_EXISTING, err);
}

bool file_write_durably(const char *path, const char *text, mode_t mode, struct error *err)
{
	return replace(path, text, mode, G_FILE_SET_CONTENTS_DURABLE, err);
}

bool file_make_directory(const char *path, mode_t mode, struct error *err)
{
	if (g_mkdir_with_parents(path, (int)mode))
		return fail_errno(err, "Cannot create %s", path);
	return true;
}

bool file_sync_directory(const char *path, struct error *err)
{
	auto_fd int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || fsync(fd))
		return fail_errno(err, "Cannot sync %s", path);
	return true;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

bool file_list_directory(const char *path, GPtrArray **out, struct error *err)
{
	g_autoptr(GError) problem = NULL;
	g_autoptr(GDir) listing = g_dir_open(path, 0, &problem);

	if (problem && problem->code != G_FILE_ERROR_NOENT)
		return fail(err, ERR_INVALID, "%s.", problem->message);
	*out = g_ptr_array_new_with_free_func(g_free);
	for (const char *name; listing && (name = g_dir_read_name(listing));)
		g_ptr_array_add(*out, g_strdup(name));
	g_ptr_array_sort(*out, compare_names);
	return true;
}

bool file_has_extension(const char *path, const char *extension)
{
	const char *dot = strrchr(path, '.');

	return dot && !g_ascii_strcasecmp(dot, extension);
}

static int open_child(int parent, const char *name)
{
	/* A directory without permissions, as build caches leave, cannot be emptied. */
	fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
	return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Removes what it can from `directory`, and pushes the names of its full subdirectories. */
static bool remove_leaves(int directory, GPtrArray *pending)
{
	DIR *listing = fdopendir(openat(directory, ".", O_RDONLY | O_CLOEXEC));
	const struct dirent *entry;
	bool ok = listing;

	while (ok && (entry = readdir(listing))) {
		const char *name = entry->d_name;

		if (!strcmp(name, ".") || !strcmp(name, "..") || !unlinkat(directory, name, 0))
			continue;
		ok = errno == EISDIR;
		g_ptr_array_add(pending, g_strdup(name));
	}
	if (listing)
		closedir(listing);
	return ok;
}

/*
 * Holds one descriptor and climbs back through "..", since a tree can be deeper than PATH_MAX,
 * the stack or the descriptor limit. `pending` is a stack of directories still to remove; a
 * NULL above a name means that we are inside it.
 */
static bool remove_pending(int *directory, GPtrArray *pending)
{
	while (pending->len) {
		const char *name = pending->pdata[pending->len - 1];
		int next = name ? open_child(*directory, name)
				: openat(*directory, "..", O_RDONLY | O_CLOEXEC);

		if (next < 0)
			return false;
		drop_fd(directory);
		*directory = next;
		if (name) {
			g_ptr_array_add(pending, NULL);
			if (!remove_leaves(*directory, pending))
				return false;
		} else {
			if (unlinkat(*directory, pending->pdata[pending->len - 2], AT_REMOVEDIR))
				return false;
			g_ptr_array_set_size(pending, (int)pending->len - 2);
		}
	}
	return true;
}

bool file_remove_tree(const char *path, struct error *err)
{
	if (!unlink(path) || errno == ENOENT)
		return true;

	g_autofree char *parent = g_path_get_dirname(path);
	g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);
	auto_fd int directory = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	g_ptr_array_add(pending, g_path_get_basename(path));
	if (directory < 0 || !remove_pending(&directory, pending))
		return fail_errno(err, "Cannot remove %s", path);
	return true;
}
