#include "core/config.h"

#include <string.h>

#include "base/document.h"
#include "core/environment.h"
#include "core/environment_config.h"
#include "core/preset.h"
#include "core/secret.h"
#include "core/settings.h"
#include "core/workspace.h"

static const struct field model_fields[] = {
	{ MEMBER("provider", FIELD_TEXT) },
	{ MEMBER("vendor", FIELD_TEXT) },
	{ MEMBER("base_url", FIELD_TEXT) },
	{ MEMBER("api_key", FIELD_TEXT) },
	{ MEMBER("id", FIELD_TEXT), .min = 1, .max = 256 },
	{ MEMBER("api", FIELD_TEXT), .choices = wire_format_names },
	PRESET_LIMIT_FIELDS,
	{ 0 },
};

static const struct field config_fields[] = {
	{ MEMBER("model", FIELD_OBJECT), .members = model_fields },
	{ MEMBER("limits", FIELD_OBJECT), .members = settings_loop_options },
	{ MEMBER("environments", FIELD_OBJECT),
	  ITEMS(.types = FIELD_OBJECT, .members = environment_config_fields) },
	/* Other runtimes write these into the same file. */
	{ MEMBER("models", FIELD_ANY) },
	{ MEMBER("storage", FIELD_ANY) },
	{ MEMBER("memory", FIELD_ANY) },
	{ 0 },
};

/* Errors speak of an environment's `config`, which in the file is its name. */
static bool fail_in_environment(const char *name, struct error *err)
{
	g_autofree char *path =
		g_strconcat("environments.", name, err->field + strlen("config"), NULL);
	g_autofree char *problem = g_strdup(err->message + strlen(err->field) + strlen(" "));

	return fail_field(err, path, "%s", problem);
}

static bool check_environments(json_object *environments, struct error *err)
{
	if (!environments)
		return true;
	if (json_has(environments, "local") && json_has(environments, "default"))
		return fail_field(err, "environments.local", "is another name for `default`.");
	json_object_object_foreach(environments, name, config) {
		g_autoptr(GString) scratch = g_string_new(NULL);

		if (!g_regex_match_simple("^[\\w-]{1,64}\\z", name, G_REGEX_RAW, 0) ||
		    !g_str_is_ascii(name))
			return fail_field(
				err, "environments",
				"needs names of up to 64 letters, digits, _ and -, not `%s`.",
				name);
		if (!environment_config_write(scratch, NULL, config, err))
			return fail_in_environment(name, err);
	}
	return true;
}

static bool is_set(const char *variable)
{
	return variable && *(g_getenv(variable) ?: "");
}

/* An empty value counts as none. */
static void set_text(json_object *object, const char *key, const char *text)
{
	if (text && *text)
		json_object_object_add(object, key, json_object_new_string(text));
}

static void set_reference(json_object *model, const char *key, const char *variable)
{
	g_autofree char *reference = g_strconcat("${", variable, "}", NULL);

	if (is_set(variable) && !json_has(model, key))
		set_text(model, key, reference);
}

static bool choose_vendor(json_object *written, const struct vendor **out, struct error *err)
{
	const char *key = json_get(written, "vendor") ? "vendor" : "provider";
	g_autofree char *name = NULL;
	g_autofree char *names = vendor_list();

	if (!secret_expand("model.provider", json_get_text(written, key), &name, err))
		return false;
	if (!name && (json_get(written, "base_url") || json_get(written, "api_key")))
		return fail_field(err, "model.provider", "is required beside base_url or api_key.");
	/* With none named, OpenAI is taken if only its key is set. */
	*out = vendor_find(name
				   ?: !is_set("ANTHROPIC_API_KEY") && is_set("OPENAI_API_KEY")
				      ? "openai"
				      : "anthropic");
	return *out || fail_field(err, "model.provider", "must be one of: %s.", names);
}

static bool read_model(json_object *written, json_object *model, struct error *err)
{
	json_object *options = json_get(model, "options");
	auto_connection struct connection connection = { 0 };
	const struct vendor *vendor;
	g_autofree char *id = NULL;

	if (!choose_vendor(written, &vendor, err) ||
	    !secret_expand("model.id", json_get_text(written, "id"), &id, err))
		return false;
	set_text(model, "vendor", vendor->name);
	set_text(model, "base_url", json_get_text(written, "base_url"));
	set_text(model, "api_key", json_get_text(written, "api_key"));
	set_text(options, "model", id);
	for (const struct field *option = settings_model_options; option->name; option++) {
		if (json_get(written, option->name))
			json_set(options, option->name, json_get(written, option->name));
	}
	/* The vendor's key is not sent to a server that the file names, unless it says so. */
	if (!json_has(model, "base_url")) {
		set_reference(model, "api_key", vendor->key_variable);
		set_reference(model, "base_url", vendor->url_variable);
	}
	/* What is only missing leaves the server without a model, which it can run with. */
	return settings_connect(model, json_get_text(model, "api_key"), &connection, err) ||
	       !g_strcmp0(err->rule, "missing_env") ||
	       (!g_strcmp0(err->rule, "required") && !strcmp(err->field, "model.api_key"));
}

static bool read_document(json_object *root, json_object *document, struct error *err)
{
	json_object *loop = json_get(json_get(document, "loop_engine"), "options");

	if ((root && !field_decode(config_fields, root, NULL, err)) ||
	    !check_environments(json_get(root, "environments"), err) ||
	    !read_model(json_get(root, "model"), json_get(document, "model"), err))
		return false;
	for (const struct field *limit = settings_loop_options; limit->name; limit++) {
		json_object *value = json_get(json_get(root, "limits"), limit->name);

		if (value)
			json_set(loop, limit->name, value);
	}
	return true;
}

bool config_read(const char *path, struct config *out, struct error *err)
{
	auto_json json_object *document = settings_defaults();
	auto_document struct document doc = { 0 };

	if ((g_file_test(path, G_FILE_TEST_EXISTS) && !document_load(&doc, path, err)) ||
	    !read_document(doc.root, document, err)) {
		document_locate(&doc, err);
		return fail_within(err, "%s: ", path);
	}
	*out = (struct config){ g_steal_pointer(&document),
				json_object_get(json_get(doc.root, "environments")) };
	return true;
}

void config_clear(struct config *config)
{
	g_clear_pointer(&config->settings, json_object_put);
	g_clear_pointer(&config->environments, json_object_put);
}

static bool apply_settings(struct db *db, json_object *config, bool *is_ignored, struct error *err)
{
	auto_json json_object *of_empty_file = settings_defaults();
	auto_settings struct settings stored = { 0 };
	bool matches;

	if (!settings_load(db, &stored, err) || !settings_match(db, config, &stored, &matches, err))
		return false;
	*is_ignored = stored.was_edited && !matches &&
		      !(read_document(NULL, of_empty_file, err) &&
			json_object_equal(config, of_empty_file));
	return stored.was_edited || matches || settings_save(db, config, false, err);
}

bool config_apply(struct db *db, const struct config *config, bool *is_ignored, struct error *err)
{
	if (!apply_settings(db, config->settings, is_ignored, err))
		return false;
	if (!config->environments)
		return true;
	json_object_object_foreach(config->environments, name, environment) {
		if (!environment_import(db, PROJECT_DEFAULT,
					strcmp(name, "local") ? name : "default", environment, err))
			return false;
	}
	return true;
}
