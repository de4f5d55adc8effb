#include <inttypes.h>

#include "base/address.h"
#include "base/emit.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/key_input.h"
#include "cli/terminal.h"
#include "cli/view.h"

#define SETTINGS_PATH "/v1/x/settings"

/* Puts each value of a document, however deep, into `side` of the row for its path. */
static void flatten(json_object *rows, const char *side, const char *prefix, json_object *object)
{
	if (!json_object_is_type(object, json_type_object))
		return;
	json_object_object_foreach(object, key, value) {
		g_autofree char *path = g_strconcat(prefix, *prefix ? "." : "", key, NULL);

		if (json_object_is_type(value, json_type_object)) {
			flatten(rows, side, path, value);
			continue;
		}
		if (!json_get(rows, path))
			json_object_object_add(rows, path, json_object_new_object());
		json_object_object_add(json_get(rows, path), "path", json_object_new_string(path));
		json_set(json_get(rows, path), side, value);
	}
}

static void print_side_by_side(json_object *settings)
{
	static const struct column columns[] = {
		{ "Setting", .path = "path" },
		{ "Saved", .path = "saved" },
		{ "Effective", .path = "effective" },
		{ 0 },
	};
	auto_json json_object *by_path = json_object_new_object();
	auto_json json_object *rows = json_object_new_array();

	flatten(by_path, "saved", "", json_get(settings, "saved_config"));
	flatten(by_path, "effective", "", json_get(settings, "effective_config"));
	json_object_object_foreach(by_path, path, row) {
		(void)path;
		json_object_array_add(rows, json_object_get(row));
	}
	view_table(columns, rows, "There are no settings.");
}

static const char *tell_when_in_effect(json_object *settings)
{
	return json_get_bool(settings, "restart_required") ? "needs a restart" : "is in effect";
}

static bool run_get(char **operands, struct error *err)
{
	auto_json json_object *settings = NULL;

	if (!client_call("GET", SETTINGS_PATH, NULL, &settings, err))
		return false;
	if (view_wants_json()) {
		terminal_print_json(settings, true);
		return true;
	}
	print_side_by_side(settings);
	terminal_print_styled(stderr, STYLE_FAINT, "Revision %" PRId64 " %s.\n",
			      json_get_int(settings, "revision"), tell_when_in_effect(settings));
	return true;
}

static const struct command get = {
	.name = "get",
	.summary = "Print the saved settings next to those in effect",
	.examples = "managed-agents settings get",
	.takes = TAKES_API,
	.run = run_get,
};

static void print_issues(json_object *issues, const char *label, enum style style)
{
	json_each(issue, issues) {
		terminal_print_styled(stdout, style, "%s", label);
		terminal_print(stdout, " %s: %s\n", json_get_text(issue, "path"),
			       json_get_text(issue, "message"));
	}
}

static bool run_validate(char **operands, struct error *err)
{
	auto_json json_object *settings = NULL;
	auto_json json_object *verdict = NULL;

	if (!client_call("GET", SETTINGS_PATH, NULL, &settings, err))
		return false;

	g_autofree char *document = json_to_text(json_get(settings, "saved_config"));

	if (!client_call("POST", SETTINGS_PATH "/validate", document, &verdict, err))
		return false;

	bool is_valid = json_get_bool(verdict, "valid");

	if (!view_wants_json()) {
		print_issues(json_get(verdict, "errors"), "error", STYLE_BAD);
		print_issues(json_get(verdict, "warnings"), "warning", STYLE_NOTICE);
	}
	view_result(verdict, "The settings are %s.", is_valid ? "valid" : "not valid");
	return is_valid || fail_quietly(err);
}

static const struct command validate = {
	.name = "validate",
	.summary = "Check the saved settings, and fail if they are not valid",
	.examples = "managed-agents settings validate",
	.takes = TAKES_API,
	.run = run_validate,
};

static char *vendor, *model_name, *base_url;

static const GOptionEntry model_options[] = {
	{ "vendor", 0, 0, G_OPTION_ARG_FILENAME, &vendor,
	  "Such as anthropic, openai, openrouter or openai_compatible", "VENDOR" },
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &model_name,
	  "What `default` means; empty for the vendor's own", "MODEL" },
	{ "base-url", 0, 0, G_OPTION_ARG_FILENAME, &base_url,
	  "The provider's URL; empty for the vendor's own", "URL" },
	KEY_INPUT_OPTIONS,
	{ 0 },
};

/* NULL leaves the member as it is, and empty text removes it. */
static void change(json_object *object, const char *key, const char *text)
{
	if (!text || !json_object_is_type(object, json_type_object))
		return;
	if (*text)
		json_object_object_add(object, key, json_object_new_string(text));
	else
		json_object_object_del(object, key);
}

/* A new vendor's key must not go to the old vendor's server just because its URL is kept. */
static bool check_kept_url(json_object *model, const char *key, struct error *err)
{
	const char *url = json_get_text(model, "base_url");

	if (!key || !vendor || !url || base_url || json_text_is(model, "vendor", vendor))
		return true;

	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);

	return (uri && address_is_local_host(g_uri_get_host(uri) ?: "")) ||
	       fail_usage(err,
			  "The key would go to the saved base_url, %s. Give that as --base-url to "
			  "keep it, or --base-url '' for the vendor's own.",
			  url);
}

/* `settings` is what was read, with its saved_config changed. */
static bool save(json_object *settings, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);
	auto_json json_object *saved = NULL;

	emit_object(body, NULL);
	emit_int(body, "revision", json_get_int(settings, "revision"));
	emit_tree(body, "config", json_get(settings, "saved_config"));
	emit_object_end(body);
	if (!client_call("PUT", SETTINGS_PATH, body->str, &saved, err))
		return false;
	view_result(saved, "Saved revision %" PRId64 ", which %s.", json_get_int(saved, "revision"),
		    tell_when_in_effect(saved));
	return true;
}

static bool run_set_model(char **operands, struct error *err)
{
	auto_json json_object *settings = NULL;
	g_autofree char *key = NULL;

	if (!key_input_take(&key, err))
		return false;
	if (!vendor && !model_name && !base_url && !key)
		return fail_usage(err, "Say what to change, for example with --vendor.");
	if (!client_call("GET", SETTINGS_PATH, NULL, &settings, err))
		return false;

	json_object *model = view_value_at(settings, "saved_config.model");

	if (!check_kept_url(model, key, err))
		return false;
	change(model, "vendor", vendor);
	change(model, "base_url", base_url);
	change(model, "api_key", key);
	change(json_get(model, "options"), "model", model_name);
	return save(settings, err);
}

static const struct command set_model = {
	.name = "set-model",
	.summary = "Change the workspace's model, and keep all else",
	.description =
		"--api-key-env stores a reference, which the server resolves in its own "
		"environment. A key that is stored never follows a change to another server: "
		"give it again.",
	.examples =
		"managed-agents settings set-model --vendor anthropic --api-key-env ANTHROPIC_API_KEY\n"
		"managed-agents settings set-model --vendor ollama --model qwen3",
	.options = model_options,
	.takes = TAKES_API,
	.run = run_set_model,
};

static gboolean wants_local;
static gint64 cache_mib = G_MININT64;

static const GOptionEntry storage_options[] = {
	{ "local", 0, 0, G_OPTION_ARG_NONE, &wants_local, "Use only the local disk", NULL },
	{ "cache-mib", 0, 0, G_OPTION_ARG_INT64, &cache_mib,
	  "How much of what is in S3 to keep on the local disk as well (10240)", "MIB" },
	{ 0 },
};

static bool run_set_storage(char **operands, struct error *err)
{
	auto_json json_object *settings = NULL;

	if (!operands[0] == !wants_local)
		return fail_usage(err, "Give either the name of a storage connection or --local.");
	if (!client_call("GET", SETTINGS_PATH, NULL, &settings, err))
		return false;

	json_object *artifacts = view_value_at(settings, "saved_config.storage.artifacts");
	json_object *options = json_get(artifacts, "options");

	change(artifacts, "provider", wants_local ? "local" : "s3");
	change(options, "connection", operands[0] ?: "");
	if (options && cache_mib != G_MININT64)
		json_object_object_add(options, "cache_mib", json_object_new_int64(cache_mib));
	return save(settings, err);
}

static const struct command set_storage = {
	.name = "set-storage",
	.operands = "[CONNECTION]",
	.summary = "Choose where files, skills and snapshots are kept",
	.description = "All that is only on the local disk is copied to the connection. What is in "
		       "another bucket stays there.",
	.examples = "managed-agents settings set-storage main --cache-mib 2048\n"
		    "managed-agents settings set-storage --local",
	.options = storage_options,
	.takes = TAKES_API,
	.run = run_set_storage,
};

const struct command settings_command = {
	.name = "settings",
	.summary = "Read, check and change the settings",
	SUBCOMMANDS(&get, &validate, &set_model, &set_storage),
};
