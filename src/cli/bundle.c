#include "cli/bundle.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

/* One call of bundle_add_tree(). */
struct walk {
	GPtrArray *bundle;
	const char *root;
	bundle_filter *takes;
	size_t size_bytes;
};

static void free_file(void *data)
{
	struct bundle_file *file = data;

	g_free(file->path);
	g_string_free(file->bytes, true);
	g_free(file);
}

GPtrArray *bundle_new(void)
{
	return g_ptr_array_new_with_free_func(free_file);
}

static struct bundle_file *add_file(GPtrArray *bundle, const char *path, const char *text)
{
	struct bundle_file file = { g_strdup(path), .bytes = g_string_new(text) };

	g_ptr_array_add(bundle, g_memdup2(&file, sizeof(file)));
	return bundle->pdata[bundle->len - 1];
}

void bundle_add_text(GPtrArray *bundle, const char *path, const char *text)
{
	add_file(bundle, path, text);
}

static bool read_entry(struct walk *walk, const char *path, struct error *err);

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool read_directory(struct walk *walk, const char *path, const char *full, struct error *err)
{
	g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) listing = g_dir_open(full, 0, NULL);

	if (!listing)
		return fail_errno(err, "Cannot read %s", full);
	for (const char *name; (name = g_dir_read_name(listing));)
		g_ptr_array_add(children, g_build_filename(path, name, NULL));
	g_clear_pointer(&listing, g_dir_close);
	g_ptr_array_sort(children, compare_paths);
	for (unsigned i = 0; i < children->len; i++) {
		if (walk->takes(children->pdata[i]) && !read_entry(walk, children->pdata[i], err))
			return false;
	}
	return true;
}

static bool read_entry(struct walk *walk, const char *path, struct error *err)
{
	g_autofree char *full = g_build_filename(walk->root, path, NULL);
	struct stat status;

	if (lstat(full, &status))
		return errno == ENOENT || fail_errno(err, "Cannot read %s", full);
	if (!g_utf8_validate(path, -1, NULL))
		return fail(err, ERR_INVALID, "The name of %s is not UTF-8 text.", full);
	if (S_ISLNK(status.st_mode))
		return fail(err, ERR_INVALID, "%s is a link, which a template cannot hold.", full);
	if (S_ISDIR(status.st_mode))
		return read_directory(walk, path, full, err);
	walk->size_bytes += status.st_size;
	if (walk->bundle->len >= BUNDLE_MAX_FILES || walk->size_bytes > BUNDLE_MAX_BYTES)
		return fail(err, ERR_TOO_LARGE,
			    "With %s, the template has more than %d files or %d MiB.", full,
			    BUNDLE_MAX_FILES, BUNDLE_MAX_BYTES >> 20);

	struct bundle_file *file = add_file(walk->bundle, path, NULL);

	file->is_executable = status.st_mode & S_IXUSR;
	return file_read(full, BUNDLE_MAX_BYTES, file->bytes, err) || fail_within(err, "%s ", full);
}

bool bundle_add_tree(GPtrArray *bundle, const char *root, const char *path, bundle_filter *takes,
		     struct error *err)
{
	struct walk walk = { bundle, root, takes, 0 };

	for (unsigned i = 0; i < bundle->len; i++)
		walk.size_bytes += ((const struct bundle_file *)bundle->pdata[i])->bytes->len;
	return read_entry(&walk, path, err);
}

/* Each directory on the way has to be a real one, or missing. */
static bool check_place(const char *root, const char *path, bool *is_taken, struct error *err)
{
	g_auto(GStrv) names = g_strsplit(path, "/", -1);
	g_autoptr(GString) place = g_string_new(root);
	struct stat status;

	*is_taken = false;
	for (char **name = names; *name; name++) {
		g_string_append_printf(place, "/%s", *name);
		if (lstat(place->str, &status))
			return errno == ENOENT || fail_errno(err, "Cannot write %s", place->str);
		if (name[1] ? !S_ISDIR(status.st_mode) : !S_ISREG(status.st_mode))
			return fail(err, ERR_CONFLICT, "Nothing was written: %s is %s.", place->str,
				    S_ISLNK(status.st_mode) ? "a link" : "in the way");
	}
	*is_taken = true;
	return true;
}

static bool write_file(const struct bundle_file *file, const char *root, struct error *err)
{
	g_autofree char *path = g_build_filename(root, file->path, NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	g_autoptr(GError) problem = NULL;

	return file_make_directory(parent, ACCESSPERMS, err) &&
	       (g_file_set_contents_full(
			path, file->bytes->str, (gssize)file->bytes->len,
			G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
			file->is_executable ? ACCESSPERMS : DEFFILEMODE, &problem) ||
		fail(err, ERR_INTERNAL, "%s.", problem->message));
}

bool bundle_write(GPtrArray *bundle, const char *root, bool overwrites, struct error *err)
{
	for (unsigned i = 0; i < bundle->len; i++) {
		struct bundle_file *file = bundle->pdata[i];
		bool is_taken;

		if (!check_place(root, file->path, &is_taken, err))
			return false;
		file->is_skipped = is_taken && !overwrites;
	}
	for (unsigned i = 0; i < bundle->len; i++) {
		const struct bundle_file *file = bundle->pdata[i];

		if (!file->is_skipped && !write_file(file, root, err))
			return false;
	}
	return true;
}
