#include <string.h>

#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"

static char *provider, *model, *settings_text;
static gboolean no_verify;

static const struct column columns[] = {
	{ "Name", .path = "name" },
	{ "Provider", .path = "provider" },
	{ "Model", .path = "model" },
	{ "Settings", .path = "settings" },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List the presets",
	.examples = "managed-agents presets list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/model-presets",
				      .table = columns,
				      .when_empty = "There are no presets." },
};

static const GOptionEntry create_options[] = {
	{ "provider", 0, 0, G_OPTION_ARG_FILENAME, &provider, "The provider", "NAME" },
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &model, "The provider's id for the model", "ID" },
	{ "settings-json", 0, 0, G_OPTION_ARG_FILENAME, &settings_text,
	  "Its settings, as a JSON object", "JSON" },
	{ "no-verify", 0, 0, G_OPTION_ARG_NONE, &no_verify,
	  "Do not look for the model in the provider's catalogue", NULL },
	{ 0 },
};

static bool run_create(char **operands, struct error *err)
{
	static const struct call call = { "POST", "/v1/x/model-presets", .done = "Created {name}" };
	g_autoptr(GString) body = g_string_new(NULL);
	auto_json json_object *settings = NULL;

	if (!provider || !model)
		return fail_usage(err, "--provider and --model are required.");
	if (settings_text && !json_parse(settings_text, strlen(settings_text), &settings, err))
		return fail_usage(err, "--settings-json must be a JSON object.");
	emit_object(body, NULL);
	emit_text(body, "name", operands[0]);
	emit_text(body, "provider", provider);
	emit_text(body, "model", model);
	emit_tree(body, "settings", settings);
	emit_bool(body, "verify", !no_verify);
	emit_object_end(body);
	return call_run(&call, operands, body->str, err);
}

static const struct command create = {
	.name = "create",
	.operands = "NAME",
	.summary = "Give a model and its settings a name that agents can use",
	.examples = "managed-agents presets create cheap --provider router --model openrouter/auto",
	.options = create_options,
	.takes = TAKES_API,
	.run = run_create,
};

static const struct command archive = {
	.name = "archive",
	.operands = "NAME",
	.summary = "Keep more agents from choosing a preset",
	.examples = "managed-agents presets archive cheap",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", "/v1/x/model-presets/{}/archive",
				      .done = "Archived {name}" },
};

const struct command presets_command = {
	.name = "presets",
	.summary = "Name models together with their settings",
	SUBCOMMANDS(&list, &create, &archive),
};
