#include <string.h>

#include "base/document.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/template_folder.h"
#include "cli/terminal.h"
#include "cli/view.h"
#include "core/template.h"

#define OWN_TEMPLATES "templates"

static char *repo, *output, *description;
static gboolean force;

#define REPO_OPTION                                                                                \
	"repo", 0, 0, G_OPTION_ARG_FILENAME, &repo, "Look only in this directory of templates",    \
		"DIR"

static const GOptionEntry list_options[] = { { REPO_OPTION }, { 0 } };

static const GOptionEntry install_options[] = {
	{ REPO_OPTION },
	{ "force", 0, 0, G_OPTION_ARG_NONE, &force, "Overwrite files that exist", NULL },
	{ 0 },
};

static const GOptionEntry create_options[] = {
	{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
	  "The directory to make (" OWN_TEMPLATES "/NAME)", "DIR" },
	{ "description", 'd', 0, G_OPTION_ARG_FILENAME, &description, "What it is for", "TEXT" },
	{ 0 },
};

static const struct column columns[] = {
	{ "Name", .path = "name" },
	{ "Source", .path = "source" },
	{ "Description", .path = "description" },
	{ 0 },
};

static bool check_repo(struct error *err)
{
	return !repo || g_file_test(repo, G_FILE_TEST_IS_DIR) ||
	       fail(err, ERR_NOT_FOUND,
		    "There is no directory %s. Nothing is downloaded: clone a repository of "
		    "templates, and give --repo the clone.",
		    repo);
}

/* `name` is what `install` takes, which is the folder's. */
static void add_row(json_object *rows, json_object *manifest, const char *name, const char *source)
{
	json_object_object_add(manifest, "name", json_object_new_string(name));
	json_object_object_add(manifest, "source", json_object_new_string(source));
	json_object_array_add(rows, json_object_get(manifest));
}

static void list_directory(json_object *rows, const char *directory)
{
	g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *path = g_build_filename(directory, name, NULL);
		auto_json json_object *manifest = NULL;
		struct error problem;

		if (!g_utf8_validate(path, -1, NULL) || !template_folder_exists(path))
			continue;
		if (template_folder_read_manifest(path, &manifest, &problem))
			add_row(rows, manifest, name, path);
		else
			terminal_print(stderr, "Warning: %s\n", problem.message);
	}
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(json_get_text(*(json_object *const *)a, "name"),
		      json_get_text(*(json_object *const *)b, "name"));
}

static bool list_builtins(json_object *rows, struct error *err)
{
	for (const struct builtin_template *each = builtin_templates; each->name; each++) {
		g_autofree char *own = g_build_filename(OWN_TEMPLATES, each->name, NULL);
		auto_document struct document manifest = { 0 };

		if (!document_parse_yaml(&manifest, each->manifest, strlen(each->manifest), err))
			return false;
		if (!template_folder_exists(own))
			add_row(rows, manifest.root, each->name, "built-in");
	}
	return true;
}

static bool run_list(char **operands, struct error *err)
{
	auto_json json_object *rows = json_object_new_array();

	if (!check_repo(err))
		return false;
	list_directory(rows, repo ?: OWN_TEMPLATES);
	json_object_array_sort(rows, compare_names);
	if (!repo && !list_builtins(rows, err))
		return false;
	view_table(columns, rows, "There are no templates there.");
	return true;
}

static bool read_builtin(const char *name, GPtrArray **out, struct error *err)
{
	const struct builtin_template *template = builtin_templates;
	g_autofree char *path = g_strdup_printf("agents/%s.yaml", name);

	while (template->name && strcmp(template->name, name) != 0)
		template ++;
	if (!template->name)
		return fail(err, ERR_NOT_FOUND,
			    "There is no template %s. `template list` names them.", name);
	*out = bundle_new();
	bundle_add_text(*out, path, template->agent);
	return true;
}

static bool read_template(const char *name, GPtrArray **out, struct error *err)
{
	g_autofree char *listed = g_build_filename(repo ?: OWN_TEMPLATES, name, NULL);
	bool is_path = strchr(name, '/') || *name == '.';

	if (repo || (!is_path && template_folder_exists(listed)))
		return template_folder_read(listed, out, err);
	if (is_path || template_folder_exists(name))
		return template_folder_read(name, out, err);
	return read_builtin(name, out, err);
}

static void report(const GPtrArray *bundle, const char *directory, const char *closing)
{
	auto_json json_object *result = json_parse_stored("{\"written\":[],\"skipped\":[]}");
	g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
	g_autofree char *shown = g_utf8_make_valid(absolute, -1);
	g_autoptr(GString) lines = g_string_new(NULL);

	json_object_object_add(result, "directory", json_object_new_string(shown));
	for (unsigned i = 0; i < bundle->len; i++) {
		const struct bundle_file *file = bundle->pdata[i];

		json_object_array_add(json_get(result, file->is_skipped ? "skipped" : "written"),
				      json_object_new_string(file->path));
		if (file->is_skipped)
			g_string_append_printf(lines, "Kept your %s (--force overwrites it)\n",
					       file->path);
		else
			g_string_append_printf(lines, "Wrote %s\n", file->path);
	}
	view_result(result, "%s%s", lines->str,
		    json_count(json_get(result, "written")) ? closing : "Nothing changed.");
}

static bool run_install(char **operands, struct error *err)
{
	g_autoptr(GPtrArray) bundle = NULL;

	if (!check_repo(err) || !read_template(operands[0], &bundle, err) ||
	    !bundle_write(bundle, ".", force, err))
		return false;
	report(bundle, ".", "`managed-agents reload` imports agents into a running server.");
	return true;
}

static bool run_create(char **operands, struct error *err)
{
	const char *name = operands[0];
	g_autofree char *usual = g_build_filename(OWN_TEMPLATES, name, NULL);
	const char *directory = output && *output ? output : usual;
	g_autofree char *closing = g_strdup_printf("The template is in %s.", directory);
	g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
	g_autoptr(GPtrArray) bundle = NULL;

	if (strchr(name, '/') || *name == '.')
		return fail_usage(err, "NAME cannot hold / or begin with a dot. See --output.");
	if (!g_utf8_validate(name, -1, NULL) || !g_utf8_validate(description ?: "", -1, NULL))
		return fail_usage(err, "NAME and --description must be UTF-8 text.");
	if (listing && g_dir_read_name(listing))
		return fail(err, ERR_CONFLICT,
			    "%s is not empty. Remove it, or choose another with --output.",
			    directory);
	if (!template_folder_export(".", name, description, &bundle, err) ||
	    !bundle_write(bundle, directory, false, err))
		return false;
	report(bundle, directory, closing);
	return true;
}

static const struct command list = {
	.name = "list",
	.summary = "List the templates in ./" OWN_TEMPLATES ", and the built-in ones",
	.examples = "managed-agents template list",
	.options = list_options,
	.takes = TAKES_JSON,
	.run = run_list,
};

static const struct command install = {
	.name = "install",
	.operands = "NAME_OR_PATH",
	.summary = "Copy a template into the current directory",
	.description = "The whole template is checked first. Files that exist are kept.",
	.examples = "managed-agents template install code-reviewer\n"
		    "managed-agents template install ../team-templates/triage --force",
	.options = install_options,
	.takes = TAKES_JSON,
	.run = run_install,
};

static const struct command create = {
	.name = "create",
	.operands = "NAME",
	.summary = "Make a template of the current directory's agents and skills",
	.description = "It leaves out the configuration, the state, hidden files, and files named "
		       "like keys, credentials, databases or logs.",
	.examples = "managed-agents template create triage --description \"Sorts new bugs\"",
	.options = create_options,
	.takes = TAKES_JSON,
	.run = run_create,
};

const struct command template_command = {
	.name = "template",
	.summary = "Start from ready-made agents, or share your own",
	SUBCOMMANDS(&list, &install, &create),
};
