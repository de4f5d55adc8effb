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
	return target->problem || target->price.is_known;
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
	/* What was meant for a provider that has gone must not go to someone else. */
	bool heed_removed = !vendor || (vendor != own && is_gateway);
	int64_t provider_pk = 0;

	if (slash && !provider_match(resolver->db, prefix, heed_removed, &provider_pk, err))
		return false;
	*is_own = !provider_pk && (!vendor || vendor == own || is_gateway);

	/* OpenRouter has models of its own, such as openrouter/auto. */
	bool is_whole_id = vendor && vendor->routes && !strchr(slash + 1, '/');

	if (slash && !is_whole_id && (!*is_own || (vendor && vendor == own)))
		*name = slash + 1;
	if (provider_pk)
		return provider_connect(resolver->db, provider_pk, out, err);
	return *is_own ? connect_workspace(resolver, out, err)
		       : connect_from_environment(vendor, out, err);
}

/* A model's settings: for `default`, the workspace's options lie over those of what it names. */
struct layers {
	json_object *over, *under;
};

static json_object *setting(struct layers layers, const char *key)
{
	return json_get(layers.over, key) ?: json_get(layers.under, key);
}

static char *text_of(struct layers layers, const char *key)
{
	return setting(layers, key) ? json_to_text(setting(layers, key)) : NULL;
}

static bool complete(struct db *db, struct target *target, const char *model, struct layers layers,
		     struct error *err)
{
	const struct connection *connection = &target->connection;

	target->model = g_strdup(model);
	target->label = g_strconcat(connection->name, "/", model, NULL);
	target->context_window = json_object_get_int64(setting(layers, "context_window"))
					 ?: connection->vendor->context_window;
	target->max_output_tokens = json_object_get_int64(setting(layers, "max_output_tokens"));
	target->effort = g_strdup(json_object_get_string(setting(layers, "effort")));
	target->thinking = text_of(layers, "thinking");
	target->routing = text_of(layers, "routing");
	return price_load(db, connection->name, connection->vendor->name, model, &target->price,
			  err);
}

static const char *vendor_default(const struct resolver *resolver)
{
	const struct vendor *vendor = vendor_find(json_get_text(resolver->model, "vendor"));

	return vendor && vendor->default_model ? vendor->default_model : "default";
}

/* Appends one target. The caller owns *fallbacks, unless it passes NULL. */
static bool add_target(const struct resolver *resolver, const char *name, json_object **fallbacks,
		       struct error *err)
{
	json_object *options = json_get(resolver->model, "options");
	bool is_default = !strcmp(name, "default"), is_own = false, connected;
	const char *model = is_default ? json_get_text(options, "model") : name;
	auto_preset struct preset preset = { 0 };
	GArray *targets = resolver->targets;

	g_array_set_size(targets, targets->len + 1);
	if (model && !preset_load(resolver->db, resolver->project, model, &preset, err))
		return false;

	struct target *target = &g_array_index(targets, struct target, targets->len - 1);

	if (preset.provider_pk)
		connected = provider_connect(resolver->db, preset.provider_pk, &target->connection,
					     err);
	else if (model)
		connected = connect_by_name(resolver, &model, &is_own, &target->connection, err);
	else
		connected = connect_workspace(resolver, &target->connection, err);

	struct layers layers = { is_default || is_own ? options : NULL, preset.settings };

	if (fallbacks)
		*fallbacks = json_object_get(setting(layers, "fallbacks"));
	/* Clients count on the first model's schema, whichever model answers. */
	target->output_schema = g_strdup(g_array_index(targets, struct target, 0).output_schema)
					?: text_of(layers, "output_schema");
	if (connected)
		return complete(resolver->db, target, preset.model ?: model ?: vendor_default(resolver), layers, err);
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
