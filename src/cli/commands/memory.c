#include "cli/commands/memory.h"

#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"

static char *name, *description;

static const GOptionEntry options[] = {
	{ "name", 0, 0, G_OPTION_ARG_FILENAME, &name, "What people and agents call it", "NAME" },
	{ "description", 0, 0, G_OPTION_ARG_FILENAME, &description,
	  "What it holds, for agents to read", "TEXT" },
	{ 0 },
};

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Memories", .path = "memory_count" },
	{ "Description", .path = "description" },
	{ 0 },
};

static const struct column details[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Description", .path = "description" },
	{ "Memories", .path = "memory_count" },
	{ "Created", .path = "created_at" },
	{ "Archived", .path = "archived_at" },
	{ 0 },
};

static bool post_options(const struct call *call, char **operands, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	if (name)
		emit_text(body, "name", name);
	if (description)
		emit_text(body, "description", description);
	emit_object_end(body);
	return call_run(call, operands, body->str, err);
}

static bool run_create(char **operands, struct error *err)
{
	if (!name)
		return fail_usage(err, "--name is required.");
	return post_options(&(struct call){ "POST", "/v1/memory_stores", .done = "{id}" }, operands,
			    err);
}

static bool run_update(char **operands, struct error *err)
{
	if (!name && !description)
		return fail_usage(err, "No option says what to change.");
	return post_options(&(struct call){ "POST", MEMORY_STORE_PATH, .done = "Updated {id}." },
			    operands, err);
}

static const struct command list = {
	.name = "list",
	.summary = "List the stores that are not archived",
	.examples = "managed-agents memory list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/memory_stores",
				      .table = columns,
				      .when_empty = "There are no memory stores." },
};

static const struct command create = {
	.name = "create",
	.summary = "Create a store, and print its id",
	.description = "It needs --name.",
	.examples = "managed-agents memory create --name project-memory",
	.options = options,
	.takes = TAKES_API,
	.run = run_create,
};

static const struct command inspect = {
	.name = "inspect",
	.operands = "STORE_ID",
	.summary = "Show a store",
	.examples = "managed-agents memory inspect STORE_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = MEMORY_STORE_PATH, .details = details },
};

static const struct command update = {
	.name = "update",
	.operands = "STORE_ID",
	.summary = "Change a store's name or description, for new sessions",
	.examples = "managed-agents memory update STORE_ID --description \"Release notes\"",
	.options = options,
	.takes = TAKES_API,
	.run = run_update,
};

static const struct command archive = {
	.name = "archive",
	.operands = "STORE_ID",
	.summary = "Close a store to new sessions and to writes, for good",
	.examples = "managed-agents memory archive STORE_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", MEMORY_STORE_PATH "/archive",
				      .done = "Archived {id}." },
};

static const struct command delete_store = {
	.name = "delete",
	.operands = "STORE_ID",
	.summary = "Delete a store, with its memories and their history",
	.examples = "managed-agents memory delete STORE_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", MEMORY_STORE_PATH, .done = "Deleted {id}." },
};

const struct command memory_command = {
	.name = "memory",
	.summary = "Keep notes that agents read and write across sessions",
	SUBCOMMANDS(&list, &create, &inspect, &update, &archive, &delete_store, &memory_ls_command,
		    &memory_read_command, &memory_write_command, &memory_move_command,
		    &memory_remove_command, &memory_history_command, &memory_restore_command,
		    &memory_redact_command),
};
