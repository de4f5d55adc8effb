#include <string.h>

#include "base/emit.h"
#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"

#define ENVIRONMENTS "/v1/environments"
#define ENVIRONMENT ENVIRONMENTS "/{}"
#define WORKER_KEYS ENVIRONMENT "/worker-keys"

static char *name, *description, *hosting_type, *sandbox_provider, *config_json, *expires_at;

static const GOptionEntry environment_options[] = {
	{ "name", 0, 0, G_OPTION_ARG_FILENAME, &name, "What people call it", "NAME" },
	{ "description", 0, 0, G_OPTION_ARG_FILENAME, &description, "What it is for", "TEXT" },
	{ "hosting-type", 0, 0, G_OPTION_ARG_FILENAME, &hosting_type,
	  "cloud (the backend of the settings), local or self_hosted", "TYPE" },
	{ "sandbox-provider", 0, 0, G_OPTION_ARG_FILENAME, &sandbox_provider,
	  "local, docker, kubernetes or self_hosted", "BACKEND" },
	{ "config-json", 0, 0, G_OPTION_ARG_FILENAME, &config_json,
	  "The backend's config, as a JSON object", "JSON" },
	{ 0 },
};

static const GOptionEntry key_options[] = {
	{ "name", 0, 0, G_OPTION_ARG_FILENAME, &name, "What the key is for", "NAME" },
	{ "expires-at", 0, 0, G_OPTION_ARG_FILENAME, &expires_at, "An RFC 3339 time (never)",
	  "TIME" },
	{ 0 },
};

static const struct column list_columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Hosting", .path = "hosting_type" },
	{ "Backend", .path = "effective_sandbox_provider" },
	{ "Updated", .path = "updated_at", .format = format_age },
	{ 0 },
};

static const struct column details[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Description", .path = "description" },
	{ "Hosting", .path = "hosting_type" },
	{ "Backend", .path = "effective_sandbox_provider" },
	{ "Image", .path = "config.image" },
	{ "Kubernetes", .path = "config.kubernetes" },
	{ "Resources", .path = "config.resources" },
	{ "Timeout (s)", .path = "config.timeout" },
	{ "Networking", .path = "config.networking.type" },
	{ "Allowed hosts", .path = "config.networking.allowed_hosts" },
	{ "Created", .path = "created_at" },
	{ "Updated", .path = "updated_at" },
	{ 0 },
};

static const struct column key_columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Key", .path = "key_prefix" },
	{ "Status", .path = "status", .is_status = true },
	{ "Created", .path = "created_at", .format = format_age },
	{ "Expires", .path = "expires_at" },
	{ 0 },
};

/* Into an open object, each text that was given, under its option's name with _ for -. */
static bool write_options(GString *body, const GOptionEntry *options, struct error *err)
{
	for (const GOptionEntry *option = options; option->long_name; option++) {
		g_autofree char *key = g_strdelimit(g_strdup(option->long_name), "-", '_');
		const char *text = *(char **)option->arg_data;

		if (!text || option->arg_data == &config_json)
			continue;
		if (!g_utf8_validate(text, -1, NULL))
			return fail_usage(err, "--%s is not UTF-8 text.", option->long_name);
		emit_text(body, key, text);
	}
	return true;
}

static bool write_config(GString *body, struct error *err)
{
	auto_json json_object *config = NULL;

	if (!config_json)
		return true;
	if (!json_parse(config_json, strlen(config_json), &config, err)) {
		g_autofree char *cause = g_strdup(err->message);

		return fail_usage(err, "--config-json must be a JSON object. %s", cause);
	}
	emit_tree(body, "config", config);
	return true;
}

/* Sends only what was given, so that an update keeps the rest. The caller owns *out. */
static bool post_options(const char *pattern, char **operands, const GOptionEntry *options,
			 json_object **out, struct error *err)
{
	g_autofree char *path = client_path(pattern, operands);
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	if (!write_options(body, options, err) || !write_config(body, err))
		return false;
	emit_object_end(body);
	return client_call("POST", path, body->str, out, err);
}

static void print_warnings(json_object *environment)
{
	json_each(warning, json_get(environment, "warnings")) {
		terminal_print_styled(stderr, STYLE_NOTICE, "Warning:");
		terminal_print(stderr, " %s\n", json_object_get_string(warning));
	}
}

static bool run_create(char **operands, struct error *err)
{
	auto_json json_object *environment = NULL;

	if (!name)
		return fail_usage(err, "--name is required.");
	if (!post_options(ENVIRONMENTS, operands, environment_options, &environment, err))
		return false;
	view_result(environment, "%s", json_get_text(environment, "id"));
	print_warnings(environment);
	return true;
}

static bool run_inspect(char **operands, struct error *err)
{
	g_autofree char *path = client_path(ENVIRONMENT, operands);
	auto_json json_object *environment = NULL;

	if (!client_call("GET", path, NULL, &environment, err))
		return false;
	/* The API goes on showing it, as official clients expect. */
	if (json_get(environment, "archived_at"))
		return fail(err, ERR_NOT_FOUND, "The environment %s is archived (404).",
			    operands[0]);
	view_details(details, environment);
	print_warnings(environment);
	return true;
}

static bool run_update(char **operands, struct error *err)
{
	auto_json json_object *environment = NULL;

	if (!name && !description && !hosting_type && !sandbox_provider && !config_json)
		return fail_usage(err, "No option says what to change.");
	if (!post_options(ENVIRONMENT, operands, environment_options, &environment, err))
		return false;
	view_result(environment, "Updated %s.", operands[0]);
	print_warnings(environment);
	return true;
}

static bool run_create_key(char **operands, struct error *err)
{
	auto_json json_object *key = NULL;

	if (!name)
		return fail_usage(err, "--name is required.");
	if (!post_options(WORKER_KEYS, operands, key_options, &key, err))
		return false;
	terminal_print(stderr, "Created %s. Its secret is shown only now.\n",
		       json_get_text(key, "id"));
	view_result(key, "%s", json_get_text(key, "secret_key"));
	return true;
}

static const struct command list = {
	.name = "list",
	.summary = "List the environments that are not archived",
	.examples = "managed-agents environments list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = ENVIRONMENTS "?order=asc",
				      .table = list_columns,
				      .when_empty = "There are no environments." },
};

static const struct command create = {
	.name = "create",
	.summary = "Create an environment, and print its id",
	.description = "It needs --name. A backend that is not registered can be named, but tool "
		       "calls then fail: they never run on another.",
	.examples = "managed-agents environments create --name staging --hosting-type local\n"
		    "managed-agents environments create --name quick --config-json "
		    "'{\"timeout\": 30}'",
	.options = environment_options,
	.takes = TAKES_API,
	.run = run_create,
};

static const struct command inspect = {
	.name = "inspect",
	.operands = "ENVIRONMENT_ID",
	.summary = "Show an environment",
	.description = "One that is archived counts as not found.",
	.examples = "managed-agents environments inspect env_default",
	.takes = TAKES_API,
	.run = run_inspect,
};

static const struct command update = {
	.name = "update",
	.operands = "ENVIRONMENT_ID",
	.summary = "Change what the options name, and keep the rest",
	.description = "Keys of the config that --config-json leaves out are kept, and null "
		       "resets one.",
	.examples = "managed-agents environments update env_abc --sandbox-provider docker",
	.options = environment_options,
	.takes = TAKES_API,
	.run = run_update,
};

static const struct command archive = {
	.name = "archive",
	.operands = "ENVIRONMENT_ID",
	.summary = "Close an environment to new sessions, for good",
	.description = "Its worker keys are revoked. The sessions that it has go on.",
	.examples = "managed-agents environments archive env_abc",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", ENVIRONMENT "/archive", .done = "Archived {id}." },
};

static const struct command list_keys = {
	.name = "worker-keys",
	.operands = "ENVIRONMENT_ID",
	.summary = "List an environment's worker keys",
	.examples = "managed-agents environments worker-keys env_abc",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = WORKER_KEYS "?order=asc",
				      .table = key_columns,
				      .when_empty = "It has no worker keys." },
};

static const struct command create_key = {
	.name = "create-worker-key",
	.operands = "ENVIRONMENT_ID",
	.summary = "Create a worker key, and print its secret once",
	.description = "It needs --name.",
	.examples = "managed-agents environments create-worker-key env_abc --name rack-7",
	.options = key_options,
	.takes = TAKES_API,
	.run = run_create_key,
};

static const struct command revoke_key = {
	.name = "revoke-worker-key",
	.operands = "ENVIRONMENT_ID KEY_ID",
	.summary = "Revoke a worker key",
	.examples = "managed-agents environments revoke-worker-key env_abc wkey_abc",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", WORKER_KEYS "/{}/revoke", .done = "Revoked {id}." },
};

const struct command environments_command = {
	.name = "environments",
	.summary = "Choose where sessions run their tools",
	SUBCOMMANDS(&list, &create, &inspect, &update, &archive, &list_keys, &create_key,
		    &revoke_key),
};
