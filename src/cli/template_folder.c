#include "cli/template_folder.h"

#include <string.h>

#include "base/document.h"
#include "base/emit.h"
#include "base/field.h"
#include "cli/terminal.h"
#include "core/seed.h"
#include "core/skill_seed.h"

static const struct field manifest_fields[] = {
	{ MEMBER("name", FIELD_TEXT), .required = true, .min = 1 },
	{ MEMBER("description", FIELD_TEXT) },
	{ MEMBER("version", FIELD_TEXT | FIELD_NUMBER) },
	{ MEMBER("author", FIELD_TEXT) },
	{ MEMBER("tags", FIELD_ARRAY), ITEMS(.types = FIELD_TEXT | FIELD_NUMBER) },
	{ 0 },
};

/* The caller owns the result, which is NULL if there is none. */
static char *find_manifest(const char *directory)
{
	g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		if (!g_ascii_strcasecmp(name, TEMPLATE_MANIFEST) ||
		    !g_ascii_strcasecmp(name, "manifest.yml"))
			return g_build_filename(directory, name, NULL);
	}
	return NULL;
}

bool template_folder_exists(const char *directory)
{
	g_autofree char *path = find_manifest(directory);

	return path;
}

bool template_folder_read_manifest(const char *directory, json_object **out, struct error *err)
{
	g_autofree char *path = find_manifest(directory);
	auto_json json_object *manifest = json_object_new_object();
	auto_document struct document doc = { 0 };

	if (!path)
		return fail(err, ERR_NOT_FOUND, "There is no " TEMPLATE_MANIFEST " in %s.",
			    directory);
	if (!document_load(&doc, path, err))
		return fail_within(err, "%s: ", path);
	/* A manifest only describes, so other keys, such as a licence, do no harm. */
	for (const struct field *field = manifest_fields; field->name; field++)
		json_set(manifest, field->name, json_get(doc.root, field->name));
	if (!field_decode(manifest_fields, manifest, NULL, err)) {
		document_locate(&doc, err);
		return fail_within(err, "%s: ", path);
	}
	*out = g_steal_pointer(&manifest);
	return true;
}

/* Adds the `folders` of `directory` to the bundle, and checks what they hold. */
static bool gather(GPtrArray *bundle, const char *directory, const char *const *folders,
		   bundle_filter *takes, struct error *err)
{
	g_autofree char *agents = g_build_filename(directory, "agents", NULL);
	g_autofree char *skills = g_build_filename(directory, "skills", NULL);

	for (const char *const *folder = folders; *folder; folder++) {
		if (!bundle_add_tree(bundle, directory, *folder, takes, err))
			return false;
	}
	if (!bundle->len)
		return fail(err, ERR_INVALID, "%s has no file under agents/ or skills/.",
			    directory);
	return seed_check(agents, err) && skill_seed_check(skills, err);
}

static bool is_visible(const char *path)
{
	return !strstr(path, "/.");
}

bool template_folder_read(const char *directory, GPtrArray **out, struct error *err)
{
	static const char *const folders[] = { "agents", "skills", "mcp", NULL };
	g_autoptr(GPtrArray) bundle = bundle_new();
	auto_json json_object *manifest = NULL;

	if (!template_folder_read_manifest(directory, &manifest, err) ||
	    !gather(bundle, directory, folders, is_visible, err))
		return false;
	*out = g_steal_pointer(&bundle);
	return true;
}

static bool is_private(const char *path)
{
	static const char *const patterns[] = {
		".*",	     "*.env",	    "*.key",	     "*.pem",	"*.p12",     "*.pfx",
		"*.db",	     "*.db-*",	    "*.log",	     "id_rsa*", "id_ecdsa*", "id_ed25519*",
		"secrets.*", "credentials", "credentials.*", NULL,
	};
	g_autofree char *name = g_ascii_strdown(strrchr(path, '/') + 1, -1);

	for (const char *const *pattern = patterns; *pattern; pattern++) {
		if (g_pattern_match_simple(*pattern, name))
			return true;
	}
	return false;
}

static bool take_unless_private(const char *path)
{
	if (!is_private(path))
		return true;
	terminal_print(stderr, "Left out %s, which may be private.\n", path);
	return false;
}

/* A JSON string is a YAML one too, whatever it holds. */
static void append_line(GString *out, const char *key, const char *text)
{
	g_autoptr(GString) quoted = g_string_new(NULL);

	emit_text(quoted, NULL, text);
	g_string_append_printf(out, "%s: %s\n", key, quoted->str);
}

bool template_folder_export(const char *workspace, const char *name, const char *description,
			    GPtrArray **out, struct error *err)
{
	/* Not mcp/, where people keep tokens. */
	static const char *const folders[] = { "agents", "skills", NULL };
	g_autoptr(GPtrArray) bundle = bundle_new();
	g_autoptr(GString) manifest = g_string_new(NULL);

	if (!gather(bundle, workspace, folders, take_unless_private, err))
		return false;
	append_line(manifest, "name", name);
	if (description)
		append_line(manifest, "description", description);
	append_line(manifest, "version", "1.0.0");
	bundle_add_text(bundle, TEMPLATE_MANIFEST, manifest->str);
	*out = g_steal_pointer(&bundle);
	return true;
}
