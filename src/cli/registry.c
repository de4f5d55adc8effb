#include "cli/registry.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/timestamp.h"

enum { MAX_BYTES = 16 << 20 };

static char *home_directory(void)
{
	const char *home = g_getenv("MANAGED_AGENTS_HOME");

	return home && *home ? g_canonicalize_filename(home, NULL)
			     : g_build_filename(g_get_home_dir(), WORKSPACE_STATE_NAME, NULL);
}

/* With links followed, so that one thing has one name. It need not exist. */
static char *real_path(const char *path)
{
	return realpath(path, NULL) ?: g_canonicalize_filename(path, NULL);
}

static void set_text(json_object *entry, const char *key, const char *text)
{
	json_object_object_add(entry, key, json_object_new_string(text));
}

static int64_t opened_at_ms(json_object *entry)
{
	int64_t ms;

	return timestamp_parse(json_get_text(entry, "last_opened_at") ?: "", &ms) ? ms : 0;
}

static int compare_recency(const void *a, const void *b)
{
	int64_t a_ms = opened_at_ms(*(json_object *const *)a);
	int64_t b_ms = opened_at_ms(*(json_object *const *)b);

	return (a_ms < b_ms) - (a_ms > b_ms);
}

static bool check_entry(json_object *entry, struct error *err)
{
	static const char *const texts[] = { "id", "name", NULL };
	static const char *const paths[] = { "root", "data_dir", NULL };

	for (const char *const *key = texts; *key; key++) {
		if (!json_get_text(entry, *key))
			return fail_field(err, *key, "must be a string.");
	}
	for (const char *const *key = paths; *key; key++) {
		if (!g_path_is_absolute(json_get_text(entry, *key) ?: ""))
			return fail_field(err, *key, "must be an absolute path.");
	}
	return true;
}

static bool check_document(json_object *document, struct error *err)
{
	json_object *entries = json_get(document, "workspaces");

	if (json_get_int(document, "version") != 1)
		return fail_field(err, "version", "must be 1.");
	if (!json_object_is_type(entries, json_type_array))
		return fail_field(err, "workspaces", "must be an array.");
	json_each(entry, entries) {
		if (!check_entry(entry, err)) {
			error_nest_field(err, "workspaces.%zu", entry_index);
			return false;
		}
	}
	return true;
}

static bool parse(const char *path, json_object **out, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (g_file_test(path, G_FILE_TEST_EXISTS) && !file_read(path, MAX_BYTES, text, err))
		return false;
	if (strspn(text->str, " \t\r\n") == text->len)
		g_string_assign(text, "{\"version\":1,\"workspaces\":[]}");
	return json_parse(text->str, text->len, out, err);
}

bool registry_read(struct registry *registry, struct error *err)
{
	g_autofree char *home = home_directory();
	g_autofree char *path = g_build_filename(home, "workspaces.json", NULL);

	registry->path = real_path(path);
	if (!parse(path, &registry->document, err) || !check_document(registry->document, err))
		return fail_within(err, "Repair or remove %s: ", path);
	registry->entries = json_get(registry->document, "workspaces");
	json_object_array_sort(registry->entries, compare_recency);
	return true;
}

/* The lock is on the directory, since the file is replaced. */
bool registry_edit(struct registry *registry, struct error *err)
{
	g_autofree char *home = home_directory();

	if (!file_make_directory(home, S_IRWXU, err))
		return false;
	registry->lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (registry->lock < 0 || flock(registry->lock, LOCK_EX))
		return fail_errno(err, "Cannot lock %s", home);
	return registry_read(registry, err);
}

bool registry_save(const struct registry *registry, struct error *err)
{
	int flags = JSON_TEXT_FLAGS | JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;
	g_autofree char *text =
		g_strconcat(json_object_to_json_string_ext(registry->document, flags), "\n", NULL);

	return file_write_durably(registry->path, text, S_IRUSR | S_IWUSR, err);
}

void registry_clear(struct registry *registry)
{
	g_clear_pointer(&registry->path, g_free);
	g_clear_pointer(&registry->document, json_object_put);
	drop_fd(&registry->lock);
}

static json_object *find_by(const struct registry *registry, const char *key, const char *value)
{
	json_each(entry, registry->entries) {
		if (json_text_is(entry, key, value))
			return entry;
	}
	return NULL;
}

/* An entry keeps its root as it was then, though a link may have taken that place since. */
static json_object *find_root(const struct registry *registry, const char *directory)
{
	g_autofree char *real = real_path(directory);
	g_autofree char *absolute = g_canonicalize_filename(directory, NULL);

	return find_by(registry, "root", real) ?: find_by(registry, "root", absolute);
}

bool registry_find(const struct registry *registry, const char *key, json_object **out,
		   struct error *err)
{
	json_object *found = find_by(registry, "id", key) ?: find_root(registry, key);
	json_object *named = found ? NULL : find_by(registry, "name", key);

	if (!found && !named)
		return fail(err, ERR_NOT_FOUND, "No workspace has the id, name or root %s.", key);
	json_each(other, registry->entries) {
		if (named && other != named && json_text_is(other, "name", key))
			return fail(err, ERR_CONFLICT, "Both %s and %s are named %s. Give an id.",
				    json_get_text(named, "id"), json_get_text(other, "id"), key);
	}
	*out = found ?: named;
	return true;
}

static json_object *new_entry(const char *root)
{
	g_autoptr(GRegex) others = g_regex_new("[^a-z0-9._-]+", 0, 0, NULL);
	g_autofree char *name = g_path_get_basename(root);
	g_autofree char *lower = g_ascii_strdown(name, -1);
	g_autofree char *slug = g_regex_replace_literal(others, lower, -1, 0, "-", 0, NULL);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, root, -1);
	/* An id that began with - would be taken for an option. */
	const char *stem = slug + strspn(slug, "-");
	g_autofree char *id = g_strdup_printf("%s-%.8s", *stem ? stem : "workspace", hash);
	g_autofree char *state = g_build_filename(root, WORKSPACE_STATE_NAME, NULL);
	json_object *entry = json_object_new_object();

	set_text(entry, "id", id);
	set_text(entry, "name", name);
	set_text(entry, "root", root);
	set_text(entry, "data_dir", state);
	set_text(entry, "created_at", timestamp_format(clock_wall_ms()).text);
	return entry;
}

bool registry_put(struct registry *registry, const char *directory, const char *name,
		  const char *data_dir, json_object **out, struct error *err)
{
	g_autofree char *root = real_path(directory);
	g_autofree char *state = data_dir ? g_canonicalize_filename(data_dir, NULL) : NULL;
	json_object *entry = find_root(registry, directory);

	if (!g_utf8_validate(root, -1, NULL) || !g_utf8_validate(name ?: "", -1, NULL) ||
	    !g_utf8_validate(state ?: "", -1, NULL))
		return fail(err, ERR_INVALID, "A workspace's name and paths must be UTF-8 text.");
	if (!entry) {
		entry = new_entry(root);
		json_object_array_add(registry->entries, entry);
	}
	if (name)
		set_text(entry, "name", name);
	if (state)
		set_text(entry, "data_dir", state);
	registry_mark_opened(registry, entry);
	*out = entry;
	return true;
}

void registry_mark_opened(struct registry *registry, json_object *entry)
{
	/* It comes first even within the same millisecond, or after the clock was put back. */
	int64_t latest_ms = opened_at_ms(json_item(registry->entries, 0));

	set_text(entry, "last_opened_at",
		 timestamp_format(MAX(clock_wall_ms(), latest_ms + 1)).text);
	json_object_array_sort(registry->entries, compare_recency);
}

void registry_remove(struct registry *registry, json_object *entry)
{
	size_t index = 0;

	while (json_item(registry->entries, index) != entry)
		index++;
	json_object_array_del_idx(registry->entries, index, 1);
}

bool registry_complete_paths(struct workspace_paths *chosen, struct error *err)
{
	auto_registry struct registry registry = { .lock = -1 };
	const char *root = chosen->root ?: ".";
	bool is_directory = g_file_test(root, G_FILE_TEST_IS_DIR);
	json_object *entry;

	if (is_directory && chosen->state)
		return true;
	if (!registry_read(&registry, err))
		return false;
	if (is_directory)
		entry = find_root(&registry, root);
	else if (!registry_find(&registry, root, &entry, err))
		return err->kind == ERR_NOT_FOUND;
	if (!entry)
		return true;
	g_free(chosen->root);
	chosen->root = g_strdup(json_get_text(entry, "root"));
	chosen->state = chosen->state ?: g_strdup(json_get_text(entry, "data_dir"));
	return true;
}
