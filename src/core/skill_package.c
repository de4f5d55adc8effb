#include "core/skill_package.h"

#include <elf.h>
#include <limits.h>
#include <string.h>

enum { COPY_BYTES = 64 << 10 };

static void clear_file(void *data)
{
	g_free(((struct skill_file *)data)->path);
}

GArray *skill_files_new(void)
{
	GArray *files = g_array_new(false, false, sizeof(struct skill_file));

	g_array_set_clear_func(files, clear_file);
	return files;
}

static struct skill_file *file_at(const struct skill_package *package, unsigned index)
{
	return &g_array_index(package->files, struct skill_file, index);
}

struct skill_package *skill_package_new(void)
{
	struct skill_package package = {
		.files = skill_files_new(),
		.top_index = -1,
		.top_text = g_string_new(NULL),
	};

	sha256_init(&package.hash);
	return g_memdup2(&package, sizeof(package));
}

void skill_package_free(struct skill_package *package)
{
	g_array_unref(package->files);
	skill_header_clear(&package->header);
	blob_writer_clear(&package->writer);
	g_string_free(package->top_text, true);
	g_free(package);
}

bool skill_package_store(struct skill_package *package, struct error *err)
{
	package->is_stored = blob_writer_open(&package->writer, err);
	return package->is_stored;
}

bool skill_path_is_litter(const char *path)
{
	static const char *const litter[] = { "__MACOSX",    ".DS_Store", "Thumbs.db",
					      "desktop.ini", ".git",	  NULL };
	g_auto(GStrv) names = g_strsplit_set(path, "/\\", -1);

	for (char **name = names; *name; name++) {
		if (g_str_has_prefix(*name, "._") || g_strv_contains(litter, *name))
			return true;
	}
	return false;
}

bool skill_check_size(int64_t file_count, int64_t size_bytes, struct error *err)
{
	if (file_count > SKILL_MAX_FILES)
		return fail(err, ERR_TOO_LARGE, "A skill may have at most %d files.",
			    SKILL_MAX_FILES);
	if (size_bytes > SKILL_MAX_BYTES)
		return fail(err, ERR_TOO_LARGE, "A skill may hold at most %d MiB, unpacked.",
			    SKILL_MAX_BYTES >> 20);
	return true;
}

static bool has_control(const char *text)
{
	while (*text && !g_ascii_iscntrl(*text))
		text++;
	return *text;
}

/* With Windows' separators turned, and without "." and empty names. The caller owns *out. */
static bool clean_path(const char *path, char **out, struct error *err)
{
	if (!g_utf8_validate(path, -1, NULL) || has_control(path))
		return fail(err, ERR_INVALID, "The name of a file is not plain UTF-8 text.");
	if (strspn(path, "/\\") || (g_ascii_isalpha(*path) && path[1] == ':'))
		return fail(err, ERR_INVALID,
			    "%s is an absolute path. Name files as in my-skill/" SKILL_FILE ".",
			    path);

	g_auto(GStrv) names = g_strsplit_set(path, "/\\", -1);
	g_autoptr(GString) clean = g_string_new(NULL);

	if (g_strv_length(names) > SKILL_MAX_DEPTH)
		return fail(err, ERR_INVALID, "A path may be %d names deep, and this is deeper: %s",
			    SKILL_MAX_DEPTH, path);
	for (char **name = names; *name; name++) {
		if (!strcmp(*name, ".."))
			return fail(err, ERR_INVALID, "%s has .. in its path.", path);
		if (**name && strcmp(*name, ".") != 0)
			g_string_append_printf(clean, "%s%s", clean->len ? "/" : "", *name);
		if (strlen(*name) > NAME_MAX || clean->len > SKILL_MAX_PATH_BYTES)
			return fail(err, ERR_INVALID,
				    "A path may have %d bytes and a name %d, and this has more: %s",
				    SKILL_MAX_PATH_BYTES, NAME_MAX, path);
	}
	if (!clean->len)
		return fail(err, ERR_INVALID, "A file has no name.");
	*out = g_string_free(g_steal_pointer(&clean), false);
	return true;
}

static char *base_name(char *path)
{
	char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Any other SKILL.md has to be below the real one, so the shortest path is its. */
static bool is_new_top(const struct skill_package *package, char *path)
{
	return !g_ascii_strcasecmp(base_name(path), SKILL_FILE) &&
	       (package->top_index < 0 ||
		strlen(path) < strlen(file_at(package, package->top_index)->path));
}

bool skill_package_begin_file(struct skill_package *package, const char *path, bool is_executable,
			      struct error *err)
{
	struct skill_file file = { .is_executable = is_executable, .offset = package->size_bytes };

	if (!skill_check_size(package->files->len + 1, 0, err) ||
	    !clean_path(path, &file.path, err))
		return false;
	if (is_new_top(package, file.path)) {
		package->top_index = (int)package->files->len;
		g_string_truncate(package->top_text, 0);
	}
	g_array_append_val(package->files, file);
	return true;
}

static bool starts_with(const void *bytes, size_t size, const char *magic)
{
	return size >= strlen(magic) && !memcmp(bytes, magic, strlen(magic));
}

bool skill_package_write(struct skill_package *package, const void *bytes, size_t size,
			 struct error *err)
{
	int index = (int)package->files->len - 1;
	struct skill_file *file = file_at(package, index);

	if (!file->size_bytes)
		file->is_executable |=
			starts_with(bytes, size, "#!") || starts_with(bytes, size, ELFMAG);
	file->size_bytes += (int64_t)size;
	package->size_bytes += (int64_t)size;
	if (!skill_check_size(0, package->size_bytes, err))
		return false;
	if (index == package->top_index && file->size_bytes <= SKILL_FILE_MAX_BYTES)
		g_string_append_len(package->top_text, bytes, (gssize)size);
	if (package->is_stored)
		return blob_write(&package->writer, bytes, size, err);
	sha256_update(&package->hash, size, bytes);
	return true;
}

bool skill_package_copy(struct skill_package *package, int fd, int64_t offset, int64_t size,
			struct error *err)
{
	g_autoptr(GString) piece = g_string_new(NULL);

	if (!skill_check_size(0, package->size_bytes + size, err))
		return false;
	for (int64_t at = 0; at < size; at += COPY_BYTES) {
		if (!blob_read_range(fd, offset + at, MIN(size - at, COPY_BYTES),
				     g_string_truncate(piece, 0), err) ||
		    !skill_package_write(package, piece->str, piece->len, err))
			return false;
	}
	return true;
}

/* `wrapper` is empty, or ends with a slash. */
static bool unwrap(struct skill_package *package, const char *wrapper, struct error *err)
{
	for (unsigned i = 0; i < package->files->len; i++) {
		char *path = file_at(package, i)->path;

		if (!g_str_has_prefix(path, wrapper))
			return fail(err, ERR_INVALID,
				    "%s is not within %s, the folder that has the " SKILL_FILE ".",
				    path, wrapper);
		memmove(path, path + strlen(wrapper), strlen(path) - strlen(wrapper) + 1);
		if (!g_ascii_strcasecmp(path, SKILL_FILE))
			memcpy(path, SKILL_FILE, sizeof(SKILL_FILE));
	}
	return true;
}

static bool check_distinct(const struct skill_package *package, struct error *err)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);

	for (unsigned i = 0; i < package->files->len; i++) {
		char *path = file_at(package, i)->path;

		if (!g_hash_table_add(paths, path))
			return fail(err, ERR_INVALID, "The skill has %s twice.", path);
	}
	for (unsigned i = 0; i < package->files->len; i++) {
		g_autofree char *folder = g_strdup(file_at(package, i)->path);

		for (char *slash; (slash = strrchr(folder, '/'));) {
			*slash = '\0';
			if (g_hash_table_contains(paths, folder))
				return fail(err, ERR_INVALID, "%s is both a file and a folder.",
					    folder);
		}
	}
	return true;
}

static void finish_digest(struct skill_package *package)
{
	for (unsigned i = 0; i < package->files->len; i++) {
		const struct skill_file *file = file_at(package, i);
		g_autofree char *line =
			g_strdup_printf("%s\t%d\t%" G_GINT64_FORMAT "\n", file->path,
					file->is_executable, file->size_bytes);

		sha256_update(&package->hash, strlen(line), (const uint8_t *)line);
	}
	package->digest = digest_take(&package->hash);
}

bool skill_package_finish(struct skill_package *package, struct error *err)
{
	if (package->top_index < 0)
		return fail(err, ERR_INVALID, "The skill has no " SKILL_FILE ".");

	const struct skill_file *top = file_at(package, package->top_index);
	g_autofree char *wrapper = g_strndup(top->path, base_name(top->path) - top->path);
	g_autofree char *folder = *wrapper ? g_path_get_basename(wrapper) : NULL;

	if (top->size_bytes > SKILL_FILE_MAX_BYTES)
		return fail(err, ERR_TOO_LARGE, SKILL_FILE " is larger than %d MiB.",
			    SKILL_FILE_MAX_BYTES >> 20);
	if (!unwrap(package, wrapper, err) || !check_distinct(package, err))
		return false;
	if (!skill_header_parse(package->top_text->str, package->top_text->len, folder,
				&package->header, err))
		return fail_within(err, SKILL_FILE " ");
	if (package->is_stored)
		return blob_writer_finish(&package->writer, err);
	finish_digest(package);
	return true;
}
