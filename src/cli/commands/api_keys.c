#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/commands.h"

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Key", .path = "key_prefix" },
	{ "Source", .path = "source" },
	{ "Created", .path = "created_at", .format = format_age },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List the keys",
	.examples = "managed-agents api-keys list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/api-keys",
				      .table = columns,
				      .when_empty =
					      "There are no keys, so the server asks for none." },
};

static bool run_create(char **operands, struct error *err)
{
	static const struct call call = { "POST", "/v1/api-keys", .done = "{secret_key}" };
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, "name", operands[0]);
	emit_object_end(body);
	return call_run(&call, operands, body->str, err);
}

static const struct command create = {
	.name = "create",
	.operands = "NAME",
	.summary = "Make a key, and print it this once",
	.description = "Once a key exists, every call needs one.",
	.examples = "export MANAGED_AGENTS_API_KEY=$(managed-agents api-keys create laptop)",
	.takes = TAKES_API,
	.run = run_create,
};

static const struct command revoke_key = {
	.name = "revoke",
	.operands = "KEY_ID",
	.summary = "Revoke a key, unless it is the last",
	.examples = "managed-agents api-keys revoke KEY_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", "/v1/api-keys/{}", .done = "Revoked {id}" },
};

const struct command api_keys_command = {
	.name = "api-keys",
	.summary = "Make and revoke keys to the server",
	SUBCOMMANDS(&list, &create, &revoke_key),
};
