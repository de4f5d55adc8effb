#include "core/skill_folder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Adds what `folder` holds to `files` and `folders`. */
static bool list_one(const char *root, const char *folder, GPtrArray *files, GPtrArray *folders,
		     struct error *err)
{
	g_autofree char *place = g_build_filename(root, folder, NULL);
	g_autoptr(GDir) listing = g_dir_open(place, 0, NULL);
	struct stat status;

	if (!listing)
		return fail_errno(err, "Cannot read %s", *folder ? folder : root);
	for (const char *name; (name = g_dir_read_name(listing));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *full = g_build_filename(place, name, NULL);

		if (skill_path_is_litter(path))
			continue;
		if (lstat(full, &status))
			return fail_errno(err, "Cannot read %s", path);
		if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
			return fail(err, ERR_INVALID, SKILL_NOT_A_FILE, path);
		g_ptr_array_add(S_ISDIR(status.st_mode) ? folders : files, g_steal_pointer(&path));
		if (!skill_check_size(files->len, 0, err))
			return false;
	}
	return true;
}

bool skill_folder_list(const char *directory, GPtrArray **out, struct error *err)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(folders, g_strdup(""));
	for (unsigned i = 0; i < folders->len; i++) {
		if (!list_one(directory, folders->pdata[i], files, folders, err))
			return false;
	}
	g_ptr_array_sort(files, compare_paths);
	*out = g_steal_pointer(&files);
	return true;
}

static bool read_file(const char *directory, const char *path, struct skill_package *package,
		      struct error *err)
{
	g_autofree char *full = g_build_filename(directory, path, NULL);
	g_autofree char *folder = g_path_get_basename(directory);
	g_autofree char *wrapped = g_build_filename(folder, path, NULL);
	auto_fd int fd = open(full, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return fail_errno(err, "Cannot read %s", path);
	return skill_package_begin_file(package, wrapped, status.st_mode & S_IXUSR, err) &&
	       skill_package_copy(package, fd, 0, status.st_size, err);
}

bool skill_folder_read(const char *directory, struct skill_package *package, struct error *err)
{
	g_autoptr(GPtrArray) paths = NULL;

	if (!skill_folder_list(directory, &paths, err))
		return false;
	for (unsigned i = 0; i < paths->len; i++) {
		if (!read_file(directory, paths->pdata[i], package, err))
			return false;
	}
	return skill_package_finish(package, err);
}
