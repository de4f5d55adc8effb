/* guide_environment.c - the dialect's ways to describe an environment. See guide.h. */
#include "core/backend.h"
#include "fcgi/guide.h"

static const struct field network_fields[] = {
	{ MEMBER("type", FIELD_TEXT), .required = true, CHOICES("unrestricted", "limited") },
	{ MEMBER("allowed_hosts", FIELD_ARRAY) },
	{ MEMBER("allow_mcp_server_network_access", FIELD_BOOL) },
	{ MEMBER("allow_package_manager_network_access", FIELD_BOOL) },
	{ 0 },
};

/* Each may stand at the top level or in `config`. */
static const struct field dialect_fields[] = {
	{ MEMBER("hosting_type", FIELD_TEXT),
	  CHOICES("cloud", "local", "self_hosted", "docker", "kubernetes") },
	{ MEMBER("sandbox_provider", FIELD_TEXT), .choices = backend_names },
	{ MEMBER("network", FIELD_OBJECT), .members = network_fields },
	{ 0 },
};

static void move_member(json_object *from, const char *key, json_object *to)
{
	if (json_has(from, key))
		json_set(to, key, json_get(from, key));
	json_object_object_del(from, key);
}

/* Takes the dialect's members out of the body. The top level wins. The caller owns the result. */
static json_object *take_dialect(json_object *body, json_object *config)
{
	json_object *dialect = json_object_new_object();

	for (const struct field *field = dialect_fields; field->name; field++) {
		move_member(config, field->name, dialect);
		move_member(body, field->name, dialect);
	}
	return dialect;
}

static bool translate_backend(json_object *dialect, json_object *config, struct error *err)
{
	const char *hosting = json_get_text(dialect, "hosting_type");
	const char *provider = json_get_text(dialect, "sandbox_provider");
	const struct backend *host = backend_find(hosting); /* `cloud` is none */

	if (host && host != &backend_local && provider && host != backend_find(provider))
		return fail_field(err, "sandbox_provider", "cannot be %s when hosting_type is %s.",
				  provider, hosting);
	if (hosting && !provider)
		json_set(config, "sandbox_provider",
			 host ? json_get(dialect, "hosting_type") : NULL);
	else
		move_member(dialect, "sandbox_provider", config);
	return true;
}

static void copy_member(json_object *from, const char *key, json_object *to, const char *new_key)
{
	if (json_has(from, key))
		json_set(to, new_key, json_get(from, key));
}

static bool translate_network(json_object *network, json_object *config, struct error *err)
{
	auto_json json_object *networking = json_object_new_object();

	copy_member(network, "type", networking, "type");
	if (json_text_is(network, "type", "limited")) {
		copy_member(network, "allowed_hosts", networking, "allowed_hosts");
		copy_member(network, "allow_mcp_server_network_access", networking,
			    "allow_mcp_servers");
		copy_member(network, "allow_package_manager_network_access", networking,
			    "allow_package_managers");
	} else if (json_count(json_get(network, "allowed_hosts"))) {
		return fail_field(err, "network.allowed_hosts", "needs the type limited.");
	}
	if (json_get(config, "networking") &&
	    !json_object_equal(json_get(config, "networking"), networking))
		return fail_field(err, "network", "differs from config.networking.");
	json_set(config, "networking", network ? networking : NULL);
	return true;
}

/* The dialect lists them as [{manager, package}]. */
static bool translate_packages(json_object *owner, const char *path, struct error *err)
{
	json_object *packages = json_get(owner, "packages");

	if (json_count(packages))
		return fail_field(err, path,
				  "is not supported: sandboxes cannot install packages.");
	if (json_object_is_type(packages, json_type_array))
		json_object_object_del(owner, "packages");
	return true;
}

bool guide_translate_environment(struct request *req, struct error *err)
{
	if (!json_get(req->body, "config"))
		json_object_object_add(req->body, "config", json_object_new_object());

	json_object *config = json_get(req->body, "config");

	if (!json_object_is_type(config, json_type_object))
		return true; /* for validation to refuse */

	auto_json json_object *dialect = take_dialect(req->body, config);

	return field_decode(dialect_fields, dialect, NULL, err) &&
	       translate_backend(dialect, config, err) &&
	       (!json_has(dialect, "network") ||
		translate_network(json_get(dialect, "network"), config, err)) &&
	       translate_packages(req->body, "packages", err) &&
	       translate_packages(config, "config.packages", err) &&
	       guide_translate_metadata(req, err);
}
