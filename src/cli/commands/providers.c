#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/key_input.h"

static char *vendor, *base_url, *api, *model;

static const struct column columns[] = {
	{ "Name", .path = "name" },   { "Vendor", .path = "vendor" }, { "API", .path = "api" },
	{ "Key", .path = "api_key" }, { "URL", .path = "base_url" },  { 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List the providers",
	.examples = "managed-agents providers list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/providers",
				      .table = columns,
				      .when_empty = "No provider has been added." },
};

static const GOptionEntry add_options[] = {
	{ "vendor", 0, 0, G_OPTION_ARG_FILENAME, &vendor,
	  "Such as anthropic, openai, openrouter or openai_compatible", "VENDOR" },
	{ "base-url", 0, 0, G_OPTION_ARG_FILENAME, &base_url, "Its URL (the vendor's own)", "URL" },
	{ "api", 0, 0, G_OPTION_ARG_FILENAME, &api,
	  "messages, responses or chat_completions (the vendor's own)", "API" },
	KEY_INPUT_OPTIONS,
	{ 0 },
};

static bool run_add(char **operands, struct error *err)
{
	static const struct call call = { "POST", "/v1/x/providers", .done = "Added {name}" };
	g_autoptr(GString) body = g_string_new(NULL);
	g_autofree char *key = NULL;

	if (!vendor)
		return fail_usage(err, "--vendor is required.");
	if (!key_input_take(&key, err))
		return false;
	emit_object(body, NULL);
	emit_text(body, "name", operands[0]);
	emit_text(body, "vendor", vendor);
	emit_text(body, "base_url", base_url);
	emit_text(body, "api", api);
	emit_text(body, "api_key", key);
	emit_object_end(body);
	return call_run(&call, operands, body->str, err);
}

static const struct command add = {
	.name = "add",
	.operands = "NAME",
	.summary = "Add a provider, whose models are then NAME/MODEL",
	.examples = "managed-agents providers add router --vendor openrouter --api-key-stdin",
	.options = add_options,
	.takes = TAKES_API,
	.run = run_add,
};

static bool run_set_key(char **operands, struct error *err)
{
	static const struct call call = { "POST", "/v1/x/providers/{}",
					  .done = "Replaced the key of {name}" };
	g_autoptr(GString) body = g_string_new(NULL);
	g_autofree char *key = NULL;

	if (!key_input_take(&key, err))
		return false;
	if (!key)
		return fail_usage(err, "Give --api-key-env or --api-key-stdin.");
	emit_object(body, NULL);
	emit_text(body, "api_key", key);
	emit_object_end(body);
	return call_run(&call, operands, body->str, err);
}

static const struct command set_key = {
	.name = "set-key",
	.operands = "NAME",
	.summary = "Replace a provider's key",
	.examples = "managed-agents providers set-key router --api-key-env OPENROUTER_API_KEY",
	.options = (const GOptionEntry[]){ KEY_INPUT_OPTIONS, { 0 } },
	.takes = TAKES_API,
	.run = run_set_key,
};

static const struct column model_columns[] = {
	{ "Id", .path = "id" },
	{ "Context", .path = "context_window" },
	{ "Name", .path = "name" },
	{ 0 },
};

static const struct command models = {
	.name = "models",
	.operands = "NAME",
	.summary = "List the models that a provider offers",
	.examples = "managed-agents providers models router",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/providers/{}/models",
				      .table = model_columns,
				      .is_unpaged = true,
				      .when_empty = "It lists no model." },
};

static const GOptionEntry test_options[] = {
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &model, "The model to ask (the vendor's default)",
	  "ID" },
	{ 0 },
};

static bool run_test(char **operands, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, "model", model);
	emit_object_end(body);
	return call_run_test("/v1/x/providers/{}/test", operands, body->str, err);
}

static const struct command test = {
	.name = "test",
	.operands = "NAME",
	.summary = "Ask a provider for a reply of a few tokens, which it bills",
	.examples = "managed-agents providers test router --model openrouter/auto",
	.options = test_options,
	.takes = TAKES_API,
	.run = run_test,
};

static const struct command remove_provider = {
	.name = "remove",
	.operands = "NAME",
	.summary = "Remove a provider, and erase its key",
	.examples = "managed-agents providers remove router",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", "/v1/x/providers/{}", .done = "Removed {id}" },
};

const struct command providers_command = {
	.name = "providers",
	.summary = "Connect to more model providers",
	SUBCOMMANDS(&list, &add, &set_key, &models, &test, &remove_provider),
};
