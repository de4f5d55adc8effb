#include "core/target.h"

#include <string.h>

#include "core/preset.h"
#include "core/provider.h"

struct resolver {
	struct db *db;
	int64_t project;
	json_object *model; /* the section of the settings */
	GArray *targets;
};

void target_clear(void *target)
{
	struct target *owned = target;

	g_free(owned->problem);
	g_free(owned->label);
	connection_clear(&owned->connection);
	g_free(owned->model);
	g_free(owned->effort);
	g_free(owned->thinking);
	g_free(owned->routing);
	g_free(owned->output_schema);
}

bool target_is_priced(const struct target *target)
{
	return target->problem || target->price.is_known || target->connection.vendor->reports_cost;
}

static bool connect_workspace(const struct resolver *resolver, struct connection *out,
			      struct error *err)
{
	g_autofree char *key = NULL;

	if (settings_model_key(resolver->db, resolver->model, &key, err) &&
	    settings_connect(resolver->model, key, out, err))
		return true;
	if (!g_strcmp0(err->rule, "required"))
		return fail(
			err, ERR_INVALID,
			"No model is configured. Export ANTHROPIC_API_KEY or OPENAI_API_KEY, "
			"or set `model` in config.yaml, and start again; or save a key in the settings.");
	return fail_within(err, "In the settings, ");
}

/* For VENDOR/ID where the environment has that vendor's key, and nothing else names it. */
static bool connect_from_environment(const struct vendor *vendor, struct connection *out,
				     struct error *err)
{
	struct connection_spec spec = {
		.vendor = vendor->name,
		.base_url = vendor->url_variable ? g_getenv(vendor->url_variable) : NULL,
		.api_key = vendor->key_variable ? g_getenv(vendor->key_variable) : NULL
	};

	return connection_init(out, &spec, err) ||
	       fail(err, ERR_INVALID, "There is no provider for %s. Add one, or export %s.",
		    vendor->name, vendor->key_variable ?: "its key");
}

/* Moves *name past a prefix that picks the provider. Sets *is_own if that is the workspace's. */
static bool connect_by_name(const struct resolver *resolver, const char **name, bool *is_own,
			    struct connection *out, struct error *err)
{
	const struct vendor *own = vendor_find(json_get_text(resolver->model, "vendor"));
	const char *slash = strchr(*name, '/');
	g_autofree char *prefix = g_strndup(*name, slash ? slash - *name : 0);
	const struct vendor *vendor = slash ? vendor_find(prefix) : NULL;
	/* Behind a gateway, "anthropic/..." is the name of a model. */
	bool is_gateway =
		own && (own->routes || !own->key_variable || json_get(resolver->model, "base_url"));
	int64_t provider_pk = 0;

	if (slash && !provider_match(resolver->db, prefix, &provider_pk, err))
		return false;
	*is_own = !provider_pk && (!vendor || vendor == own || is_gateway);
	/* OpenRouter has models of its own, such as openrouter/auto. */
	if (provider_pk || !*is_own ||
	    (vendor && vendor == own && (!own->routes || strchr(slash + 1, '/'))))
		*name = slash + 1;
	if (provider_pk)
		return provider_connect(resolver->db, provider_pk, out, err);
	return *is_own ? connect_workspace(resolver, out, err)
		       : connect_from_environment(vendor, out, err);
}

static char *text_of(json_object *settings, const char *key)
{
	return json_get(settings, key) ? json_to_text(json_get(settings, key)) : NULL;
}

static bool complete(struct db *db, struct target *target, const char *model, json_object *settings,
		     struct error *err)
{
	const struct connection *connection = &target->connection;

	target->model = g_strdup(model);
	target->label = g_strconcat(connection->name, "/", model, NULL);
	target->context_window =
		json_get_int(settings, "context_window") ?: connection->vendor->context_window;
	target->max_output_tokens = json_get_int(settings, "max_output_tokens");
	target->effort = g_strdup(json_get_text(settings, "effort"));
	target->thinking = text_of(settings, "thinking");
	target->routing = text_of(settings, "routing");
	target->output_schema = text_of(settings, "output_schema");
	return price_load(db, connection->name, connection->vendor->name, model, &target->price,
			  err);
}

static const char *default_name(const struct resolver *resolver)
{
	const struct vendor *vendor = vendor_find(json_get_text(resolver->model, "vendor"));

	return json_get_text(json_get(resolver->model, "options"), "model")
		       ?: vendor && vendor->default_model ? vendor->default_model
							  : "default";
}

/* Appends one target. The caller owns *fallbacks, unless it passes NULL. */
static bool add_target(const struct resolver *resolver, const char *name, json_object **fallbacks,
		       struct error *err)
{
	const char *model = strcmp(name, "default") ? name : default_name(resolver);
	auto_preset struct preset preset = { 0 };
	struct target *target;
	bool is_own = false;

	g_array_set_size(resolver->targets, resolver->targets->len + 1);
	target = &g_array_index(resolver->targets, struct target, resolver->targets->len - 1);
	if (!preset_load(resolver->db, resolver->project, model, &preset, err))
		return false;

	bool connected = preset.provider_pk ? provider_connect(resolver->db, preset.provider_pk,
							       &target->connection, err)
					    : connect_by_name(resolver, &model, &is_own,
							      &target->connection, err);
	json_object *settings = is_own ? json_get(resolver->model, "options") : preset.settings;

	if (fallbacks)
		*fallbacks = json_object_get(json_get(settings, "fallbacks"));
	if (connected)
		return complete(resolver->db, target, preset.model ?: model, settings, err);
	target->problem = g_strdup(err->message);
	target->label = g_strdup(name);
	return err->kind == ERR_INVALID;
}

bool targets_resolve(struct db *db, int64_t project, const struct settings *settings,
		     const char *name, GArray **out, struct error *err)
{
	g_autoptr(GArray) targets = g_array_new(false, true, sizeof(struct target));
	struct resolver resolver = { db, project, json_get(settings->document, "model"), targets };
	auto_json json_object *fallbacks = NULL;

	g_array_set_clear_func(targets, target_clear);
	if (!add_target(&resolver, name, &fallbacks, err))
		return false;
	json_each(fallback, fallbacks) {
		if (!add_target(&resolver, json_object_get_string(fallback), NULL, err))
			return false;
	}
	*out = g_steal_pointer(&targets);
	return true;
}
