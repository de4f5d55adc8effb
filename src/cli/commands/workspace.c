#include "cli/commands/commands.h"
#include "cli/commands/init.h"
#include "cli/exit_status.h"
#include "cli/registry.h"
#include "cli/view.h"

static char *name, *data_dir;

static const GOptionEntry options[] = {
	{ "name", 0, 0, G_OPTION_ARG_FILENAME, &name, "What to call it (the directory's name)",
	  "NAME" },
	{ "data-dir", 0, 0, G_OPTION_ARG_FILENAME, &data_dir,
	  "Where `start` keeps its state (.managed-agents in it)", "DIR" },
	{ 0 },
};

static const struct column list_columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Opened", .path = "last_opened_at", .format = format_age },
	{ "Root", .path = "root" },
	{ 0 },
};

static const struct column details[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Root", .path = "root" },
	{ "Data", .path = "data_dir" },
	{ 0 },
};

static bool save_and_show(const struct registry *registry, json_object *entry, struct error *err)
{
	if (!registry_save(registry, err))
		return false;
	view_details(details, entry);
	return true;
}

static bool enrol(const char *directory, bool lays_out, struct error *err)
{
	auto_registry struct registry registry = { .lock = -1 };
	json_object *entry;

	if ((name && !*name) || (data_dir && !*data_dir))
		return fail_usage(err, "%s is empty.", name && !*name ? "--name" : "--data-dir");
	return registry_edit(&registry, err) && (!lays_out || init_workspace(directory, err)) &&
	       registry_put(&registry, directory, name, data_dir, &entry, err) &&
	       save_and_show(&registry, entry, err);
}

static bool run_create(char **operands, struct error *err)
{
	return enrol(operands[0], true, err);
}

static bool run_open(char **operands, struct error *err)
{
	if (!g_file_test(operands[0], G_FILE_TEST_IS_DIR))
		return fail(err, ERR_NOT_FOUND,
			    "There is no directory %s. `workspace create` makes one.", operands[0]);
	return enrol(operands[0], false, err);
}

static bool run_list(char **operands, struct error *err)
{
	auto_registry struct registry registry = { .lock = -1 };

	if (!registry_read(&registry, err))
		return false;
	view_table(list_columns, registry.entries, "No workspace is registered.");
	return true;
}

static bool run_resolve(char **operands, struct error *err)
{
	auto_registry struct registry registry = { .lock = -1 };
	json_object *entry;

	if (!registry_edit(&registry, err) || !registry_find(&registry, operands[0], &entry, err))
		return false;
	registry_mark_opened(&registry, entry);
	return save_and_show(&registry, entry, err);
}

static bool run_remove(char **operands, struct error *err)
{
	auto_registry struct registry registry = { .lock = -1 };
	json_object *entry;

	if (!registry_edit(&registry, err) || !registry_find(&registry, operands[0], &entry, err))
		return false;

	auto_json json_object *removed = json_object_get(entry);

	registry_remove(&registry, entry);
	if (!registry_save(&registry, err))
		return false;
	view_result(removed, "Removed %s from the registry. Its files stay in %s, its state in %s.",
		    json_get_text(removed, "id"), json_get_text(removed, "root"),
		    json_get_text(removed, "data_dir"));
	return true;
}

static const struct command create = {
	.name = "create",
	.operands = "DIRECTORY",
	.summary = "Make a workspace, and register it",
	.description = "It overwrites nothing, and updates the entry of one that is registered.",
	.examples = "managed-agents workspace create ./my-agents --name \"My agents\"",
	.options = options,
	.takes = TAKES_JSON,
	.run = run_create,
};

static const struct command open_existing = {
	.name = "open",
	.operands = "DIRECTORY",
	.summary = "Register a directory, and write nothing into it",
	.description = "One that is registered keeps the values that no option gives.",
	.examples = "managed-agents workspace open ./existing-project",
	.options = options,
	.takes = TAKES_JSON,
	.run = run_open,
};

static const struct command list = {
	.name = "list",
	.summary = "List the workspaces, the most recently opened first",
	.examples = "managed-agents workspace list",
	.takes = TAKES_JSON,
	.run = run_list,
};

static const struct command resolve = {
	.name = "resolve",
	.operands = "WORKSPACE",
	.summary = "Find a workspace by id, root or name, and mark it as opened",
	.examples = "managed-agents workspace resolve \"My agents\"",
	.takes = TAKES_JSON,
	.run = run_resolve,
};

static const struct command remove_entry = {
	.name = "remove",
	.operands = "WORKSPACE",
	.summary = "Take a workspace off the list, and leave its files",
	.examples = "managed-agents workspace remove ./my-agents",
	.takes = TAKES_JSON,
	.run = run_remove,
};

const struct command workspace_command = {
	.name = "workspace",
	.summary = "Keep a list of your workspaces",
	.description = "The list is $MANAGED_AGENTS_HOME/workspaces.json, and needs no server. "
		       "`start --workspace` takes an id or a name from it.",
	SUBCOMMANDS(&create, &open_existing, &list, &resolve, &remove_entry),
};
