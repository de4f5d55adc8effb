#include "core/config.h"

#include <string.h>

#include "base/address.h"
#include "base/document.h"
#include "base/field.h"

/* With no provider in the file, the first whose key is in the environment is used. */
static const struct vendor vendors[] = {
	{ "anthropic", WIRE_ANTHROPIC, "https://api.anthropic.com", "ANTHROPIC_API_KEY",
	  "ANTHROPIC_BASE_URL", "claude-sonnet-5-6", 200000, "max_tokens" },
	{ "openai", WIRE_CHAT_COMPLETIONS, "https://api.openai.com/v1", "OPENAI_API_KEY",
	  "OPENAI_BASE_URL", "gpt-5.5", 200000, "max_completion_tokens" },
	{ "openai_compatible", WIRE_CHAT_COMPLETIONS, .default_model = "default", 128000,
	  "max_tokens" },
	{ 0 },
};

static const struct field model_fields[] = {
	{ MEMBER("provider", FIELD_TEXT) },
	{ MEMBER("vendor", FIELD_TEXT) },
	{ MEMBER("base_url", FIELD_TEXT) },
	{ MEMBER("api_key", FIELD_TEXT) },
	{ MEMBER("id", FIELD_TEXT) },
	{ MEMBER("context_window", FIELD_INTEGER), .min = 1000, .max = G_MAXINT32 },
	{ MEMBER("max_output_tokens", FIELD_INTEGER), .min = 1, .max = G_MAXINT32 },
	{ 0 },
};

static const struct limits default_limits = {
	.max_steps = 1000,
	.max_repeated_calls = 30,
	.turn_seconds = 6 * 60 * 60,
	.model_attempts = 6,
	.model_silence_seconds = 300,
	.drain_seconds = 30,
};

static const struct field limit_fields[] = {
	{ FIELD(limits, max_steps), .min = 1, .max = 1000000 },
	{ FIELD(limits, max_repeated_calls), .min = 2, .max = 1000000 },
	{ FIELD(limits, turn_seconds), .min = 1, .max = G_MAXINT32 },
	{ FIELD(limits, model_attempts), .min = 1, .max = 1000 },
	{ FIELD(limits, model_silence_seconds), .min = 1, .max = 86400 },
	{ FIELD(limits, drain_seconds), .max = 86400 },
	{ 0 },
};

static const struct field config_fields[] = {
	{ MEMBER("model", FIELD_OBJECT), .members = model_fields },
	{ MEMBER("limits", FIELD_OBJECT), .members = limit_fields },
	/* Other runtimes write these into the same file. They say nothing about the model. */
	{ MEMBER("models", FIELD_ANY) },
	{ MEMBER("storage", FIELD_ANY) },
	{ MEMBER("memory", FIELD_ANY) },
	{ MEMBER("environments", FIELD_ANY) },
	{ 0 },
};

/* An empty value counts as none. */
static char *copy_setting(const char *text)
{
	g_autofree char *copy = g_strstrip(g_strdup(text ?: ""));

	return *copy ? g_steal_pointer(&copy) : NULL;
}

static char *copy_variable(const char *name)
{
	return name ? copy_setting(g_getenv(name)) : NULL;
}

static gboolean on_variable(const GMatchInfo *match, GString *result, void *context)
{
	struct config *config = context;
	g_autofree char *name = g_match_info_fetch(match, 1);
	g_autofree char *value = copy_variable(name);

	if (!value && !config->problem)
		config->problem = g_strdup_printf("config.yaml refers to ${%s}, which is not set. "
						  "Export it and start again.",
						  name);
	g_string_append(result, value ?: "");
	return false;
}

/* A setting with each ${NAME} replaced. */
static char *expand(struct config *config, json_object *model, const char *key)
{
	g_autoptr(GRegex) variable = g_regex_new("\\$\\{([^}]*)\\}", G_REGEX_RAW, 0, NULL);
	g_autofree char *text = g_regex_replace_eval(variable, json_get_text(model, key) ?: "", -1,
						     0, 0, on_variable, config, NULL);

	return copy_setting(text);
}

static const struct vendor *find_vendor(const char *provider)
{
	for (const struct vendor *vendor = vendors; vendor->name; vendor++) {
		g_autofree char *key = copy_variable(vendor->key_variable);

		if (provider ? !g_ascii_strcasecmp(provider, vendor->name) : key != NULL)
			return vendor;
	}
	return NULL;
}

static bool settle_url(struct config *config, const struct vendor *vendor, struct error *err)
{
	const char *source = config->base_url ? "model.base_url" : vendor->url_variable;
	g_autofree char *url = g_steal_pointer(&config->base_url) ?:
			       copy_variable(vendor->url_variable) ?: g_strdup(vendor->base_url);
	g_autoptr(GUri) parts = g_uri_parse(url ?: "", G_URI_FLAGS_ENCODED, NULL);
	const char *scheme =
		parts && *(g_uri_get_host(parts) ?: "") ? g_uri_get_scheme(parts) : NULL;

	if (!url)
		return fail_field(err, "model.base_url", "is required for %s.", vendor->name);
	if (g_strcmp0(scheme, "http") != 0 && g_strcmp0(scheme, "https") != 0)
		return fail_field(err, source, "must start with http:// or https:// and a host.");
	config->is_local = address_is_local_host(g_uri_get_host(parts));
	while (g_str_has_suffix(url, "/"))
		url[strlen(url) - 1] = '\0';

	/* Anthropic's own clients leave the version out of the base URL; others put it in. */
	bool add_version = vendor->wire == WIRE_ANTHROPIC && !g_str_has_suffix(url, "/v1");

	config->base_url = g_strconcat(url, add_version ? "/v1" : NULL, NULL);
	return true;
}

static bool settle_key(struct config *config, const struct vendor *vendor, bool own_server,
		       struct error *err)
{
	/* The vendor's key is not sent to a server that the file names, unless it says so. */
	if (!config->api_key && !own_server)
		config->api_key = copy_variable(vendor->key_variable);
	if (!config->api_key && !own_server)
		config->problem =
			g_strdup_printf("The %s provider needs a key. Export %s and start "
					"again.",
					vendor->name, vendor->key_variable);
	if (config->api_key && *config->api_key == '$')
		return fail_field(err, "model.api_key",
				  "starts with $. A variable is written ${NAME}.");
	if (config->api_key && strpbrk(config->api_key, "\r\n"))
		return fail_field(err, "model.api_key", "cannot hold a line break.");
	return true;
}

static bool read_model(struct config *config, json_object *model, struct error *err)
{
	g_autofree char *provider =
		expand(config, model, json_get(model, "provider") ? "provider" : "vendor");

	config->base_url = expand(config, model, "base_url");
	config->api_key = expand(config, model, "api_key");
	config->model_id = expand(config, model, "id");
	if (config->problem)
		return true;
	if (!provider && (config->base_url || config->api_key))
		return fail_field(err, "model.provider", "is required beside base_url or api_key.");

	const struct vendor *vendor = find_vendor(provider);
	bool own_server = config->base_url;

	if (!vendor && provider)
		return fail_field(err, "model.provider",
				  "must be one of: anthropic, openai, openai_compatible.");
	if (!vendor) {
		config->problem = g_strdup("No model is configured. Export ANTHROPIC_API_KEY or "
					   "OPENAI_API_KEY, or set `model` in config.yaml, and "
					   "start again.");
		return true;
	}
	if (!settle_url(config, vendor, err) || !settle_key(config, vendor, own_server, err))
		return false;
	config->model_id = config->model_id ?: g_strdup(vendor->default_model);
	config->context_window = json_get_int(model, "context_window") ?: vendor->context_window;
	config->max_output_tokens = json_get_int(model, "max_output_tokens");
	config->vendor = config->problem ? NULL : vendor;
	return true;
}

/* A choice of sandbox that was passed over in silence could be a choice of isolation. */
static bool check_environments(json_object *environments, struct error *err)
{
	if (!json_object_is_type(environments, json_type_object))
		return true;
	json_object_object_foreach(environments, name, environment) {
		g_autofree char *path = g_strdup_printf("environments.%s", name);

		if (strcmp(name, "local") != 0 ||
		    (json_get(environment, "sandbox_provider") &&
		     !json_text_is(environment, "sandbox_provider", "local")))
			return fail_field(
				err, path,
				"is not supported: the one sandbox is `local`, and other environments are made through the API.");
	}
	return true;
}

static bool read_config(struct config *config, json_object *root, struct error *err)
{
	json_object *limits = json_get(root, "limits");

	return field_decode(config_fields, root, NULL, err) &&
	       check_environments(json_get(root, "environments"), err) &&
	       read_model(config, json_get(root, "model"), err) &&
	       (!limits || field_decode(limit_fields, limits, &config->limits, err));
}

bool config_load(struct config *config, const char *path, struct error *err)
{
	auto_document struct document doc = { 0 };

	config_clear(config);
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return read_model(config, NULL, err);
	if (document_load(&doc, path, err) && read_config(config, doc.root, err))
		return true;
	config_clear(config);
	document_locate(&doc, err);
	return fail_within(err, "%s: ", path);
}

void config_clear(struct config *config)
{
	g_free(config->problem);
	g_free(config->base_url);
	g_free(config->api_key);
	g_free(config->model_id);
	*config = (struct config){ .limits = default_limits };
}

const char *config_resolve_model(const struct config *config, const char *model)
{
	size_t prefix = strlen(config->vendor->name);

	if (!strcmp(model, "default"))
		return config->model_id;
	if (g_str_has_prefix(model, config->vendor->name) && model[prefix] == '/')
		return model + prefix + 1;
	return model;
}
