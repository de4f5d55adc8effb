#include "core/environment_config.h"

#include <string.h>

#include "base/emit.h"

static const struct field limited_fields[] = {
	{ MEMBER("allowed_hosts", FIELD_ARRAY), .max = 1000,
	  ITEMS(.types = FIELD_TEXT, .min = 1, .max = 255) },
	{ MEMBER("allow_mcp_servers", FIELD_BOOL) },
	{ MEMBER("allow_package_managers", FIELD_BOOL) },
	{ 0 },
};

static const struct variant networking_variants[] = {
	{ .type = "unrestricted" },
	{ "limited", .members = limited_fields },
	{ 0 },
};

#define PACKAGE_FIELD(manager)                                                                     \
	MEMBER(manager, FIELD_ARRAY), .unsupported = "sandboxes cannot install packages"

static const struct field package_fields[] = {
	{ MEMBER("type", FIELD_TEXT), CHOICES("packages") },
	{ PACKAGE_FIELD("apt") },
	{ PACKAGE_FIELD("cargo") },
	{ PACKAGE_FIELD("gem") },
	{ PACKAGE_FIELD("go") },
	{ PACKAGE_FIELD("npm") },
	{ PACKAGE_FIELD("pip") },
	{ 0 },
};

static const struct field resource_fields[] = {
	{ MEMBER("memory", FIELD_TEXT), .max = 32, .doc = "Such as 512m or 2g." },
	{ MEMBER("cpu", FIELD_NUMBER), .max = 4096, .doc = "In cores." },
	{ 0 },
};

static const struct field kubernetes_fields[] = {
	{ MEMBER("namespace", FIELD_TEXT), .doc = "An RFC 1123 label. Defaults to `default`." },
	{ MEMBER("context", FIELD_TEXT), .max = 256 },
	{ MEMBER("kubeconfig", FIELD_TEXT), .max = 4096 },
	{ MEMBER("service_account", FIELD_TEXT), .max = 253,
	  .doc = "If empty, the Pod gets no token." },
	{ MEMBER("labels", FIELD_OBJECT), ITEMS(.types = FIELD_TEXT, .max = 63) },
	{ 0 },
};

static const struct field snapshot_fields[] = {
	{ MEMBER("enabled", FIELD_BOOL),
	  .doc = "After each turn that used the sandbox. The default." },
	{ MEMBER("interval_seconds", FIELD_INTEGER),
	  .unsupported = "snapshots are taken after turns, and on request" },
	{ 0 },
};

const struct field environment_config_fields[] = {
	{ MEMBER("type", FIELD_TEXT), CHOICES("cloud", "self_hosted") },
	{ MEMBER("networking", FIELD_OBJECT), .variants = networking_variants },
	{ MEMBER("packages", FIELD_OBJECT), .members = package_fields },
	{ MEMBER("sandbox_provider", FIELD_TEXT), .choices = backend_names,
	  .doc = "The backend. Defaults to that of the settings." },
	{ MEMBER("timeout", FIELD_INTEGER), .min = 1, .max = 86400,
	  .doc = "The longest a command may run, in seconds. Defaults to that of the settings." },
	{ MEMBER("resources", FIELD_OBJECT), .members = resource_fields },
	{ MEMBER("image", FIELD_TEXT), .min = 1, .max = 512 },
	{ MEMBER("kubernetes", FIELD_OBJECT), .members = kubernetes_fields },
	{ MEMBER("snapshot", FIELD_OBJECT), .members = snapshot_fields },
	{ 0 },
};

#define LABEL "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"

/* Text that is handed to a backend, and the form that it must have. */
static const struct form {
	const char *path, *pattern, *rule;
} image_form = { "config.image", "[[:alnum:]][[:graph:]]*", "an image name such as node:22-slim" },
  memory_form = { "config.resources.memory", "(?i)(?=.*[1-9])[0-9]+(\\.[0-9]+)?([kmgt]i?)?b?",
		  "a size such as 512m or 2g" },
  namespace_form = { "config.kubernetes.namespace", LABEL,
		     "a lowercase RFC 1123 label: up to 63 of a-z, 0-9 and inner -" },
  account_form = { "config.kubernetes.service_account", "(" LABEL "(\\." LABEL ")*)?",
		   "empty, or a lowercase RFC 1123 name" };

static bool check_form(const struct form *form, const char *text, struct error *err)
{
	g_autofree char *whole = g_strconcat("\\A(?:", form->pattern, ")\\z", NULL);

	return !text || g_regex_match_simple(whole, text, G_REGEX_RAW, 0) ||
	       fail_field(err, form->path, "must be %s.", form->rule);
}

static bool check_forms(json_object *patch, struct error *err)
{
	json_object *kubernetes = json_get(patch, "kubernetes");
	json_object *resources = json_get(patch, "resources");

	if (json_get(resources, "cpu") && json_object_get_double(json_get(resources, "cpu")) <= 0)
		return fail_field(err, "config.resources.cpu", "must be more than 0.");
	return check_form(&image_form, json_get_text(patch, "image"), err) &&
	       check_form(&memory_form, json_get_text(resources, "memory"), err) &&
	       check_form(&namespace_form, json_get_text(kubernetes, "namespace"), err) &&
	       check_form(&account_form, json_get_text(kubernetes, "service_account"), err);
}

const struct backend *environment_config_backend(json_object *config)
{
	return backend_find(json_get_text(config, "sandbox_provider")
				    ?: json_get_text(config, "type"));
}

/* `type: cloud` says only that this server runs the sandbox, so it keeps a backend that does. */
static bool choose_backend(json_object *before, json_object *patch, const struct backend **out,
			   struct error *err)
{
	const char *type = json_get_text(patch, "type");
	const struct backend *named = backend_find(json_get_text(patch, "sandbox_provider"));
	const struct backend *kept =
		json_has(patch, "sandbox_provider") ? NULL : environment_config_backend(before);
	bool is_remote = !g_strcmp0(type, backend_self_hosted.name);

	if (named && type && is_remote != (named == &backend_self_hosted))
		return fail_field(err, "config.type", "cannot be %s with the sandbox_provider %s.",
				  type, named->name);
	if (is_remote)
		*out = &backend_self_hosted;
	else
		*out = named ?: type && kept == &backend_self_hosted ? NULL : kept;
	return true;
}

/* With no backend named, the settings may pick any that this server runs. */
static bool check_capable(const struct backend *backend, enum backend_cap cap, const char *key,
			  bool is_asked, struct error *err)
{
	g_autofree char *path = g_strconcat("config.", key, NULL);

	if (!is_asked || (backend ?: &backend_local)->caps & cap)
		return true;
	return fail_field(err, path,
			  "cannot be honoured by the %s backend. Name a sandbox_provider that can,"
			  " or set it to null.",
			  backend ? backend->name : "default");
}

static const char *networking_type(json_object *before, json_object *patch)
{
	return json_get_text(json_pick(before, patch, "networking"), "type") ?: "unrestricted";
}

static void write_networking(GString *out, json_object *before, json_object *patch)
{
	const char *type = networking_type(before, patch);

	emit_object(out, "networking");
	emit_text(out, "type", type);
	for (const struct field *field = limited_fields; field->name && !strcmp(type, "limited");
	     field++) {
		json_object *value = json_pick(json_get(before, "networking"),
					       json_get(patch, "networking"), field->name);

		if (value)
			emit_tree(out, field->name, value);
		else
			emit_json(out, field->name, field->items ? "[]" : "false");
	}
	emit_object_end(out);
}

static void write_packages(GString *out)
{
	emit_object(out, "packages");
	emit_text(out, "type", "packages");
	for (const struct field *manager = package_fields + 1; manager->name; manager++)
		emit_json(out, manager->name, "[]");
	emit_object_end(out);
}

static void write_kubernetes(GString *out, json_object *kubernetes)
{
	emit_object(out, "kubernetes");
	emit_text(out, "namespace", json_get_text(kubernetes, "namespace") ?: "default");
	for (const struct field *field = kubernetes_fields + 1; field->name; field++) {
		if (json_get(kubernetes, field->name))
			emit_tree(out, field->name, json_get(kubernetes, field->name));
	}
	emit_object_end(out);
}

bool environment_config_write(GString *out, json_object *before, json_object *patch,
			      struct error *err)
{
	static const char *const plain_keys[] = { "timeout", "resources", "image", "snapshot",
						  NULL };
	json_object *kubernetes = json_pick(before, patch, "kubernetes");
	const struct backend *backend;

	if (!check_forms(patch, err) || !choose_backend(before, patch, &backend, err) ||
	    !check_capable(backend, BACKEND_CAP_IMAGE, "image", json_pick(before, patch, "image"),
			   err) ||
	    !check_capable(backend, BACKEND_CAP_POD, "kubernetes", kubernetes, err) ||
	    !check_capable(backend, BACKEND_CAP_NETWORK_RULES, "networking",
			   !strcmp(networking_type(before, patch), "limited"), err))
		return false;

	emit_object(out, NULL);
	if (backend == &backend_self_hosted) {
		emit_text(out, "type", backend->name);
	} else {
		emit_text(out, "type", "cloud");
		write_networking(out, before, patch);
		write_packages(out);
		if (backend)
			emit_text(out, "sandbox_provider", backend->name);
	}
	for (const char *const *key = plain_keys; *key; key++) {
		if (json_pick(before, patch, *key))
			emit_tree(out, *key, json_pick(before, patch, *key));
	}
	if (kubernetes)
		write_kubernetes(out, kubernetes);
	emit_object_end(out);
	return true;
}

char *environment_config_warning(json_object *config, const struct backend *backend)
{
	json_object *resources = json_get(config, "resources");

	if (backend->caps & BACKEND_CAP_RESOURCE_LIMITS ||
	    (!json_get(resources, "memory") && !json_get(resources, "cpu")))
		return NULL;
	return g_strdup_printf(
		"config.resources is not enforced: the %s backend has no resource limits.",
		backend->name);
}
