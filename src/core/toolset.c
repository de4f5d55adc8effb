#include "core/toolset.h"

#include <string.h>

#include "base/emit.h"
#include "base/schema_check.h"
#include "core/builtin.h"

#define BUILTIN_TOOLSET "agent_toolset_20260401"

static const char *const builtin_names[] = { "bash", "read",	  "write",	"edit", "glob",
					     "grep", "web_fetch", "web_search", NULL };

/* In the order of enum policy, from POLICY_ALLOW. */
static const struct variant policies[] = {
	{ .type = "always_allow" },
	{ .type = "always_ask" },
	{ .type = "auto" },
	{ .type = "never_allow" },
	{ 0 },
};

#define POLICY_FIELD MEMBER("permission_policy", FIELD_OBJECT), .variants = policies

static const struct field default_config_fields[] = {
	{ MEMBER("enabled", FIELD_BOOL) },
	{ POLICY_FIELD },
	{ 0 },
};

static const struct field config_fields[] = {
	{ MEMBER("name", FIELD_TEXT), .required = true, .choices = builtin_names },
	{ MEMBER("type", FIELD_TEXT), .choices = builtin_names },
	{ MEMBER("enabled", FIELD_BOOL) },
	{ POLICY_FIELD },
	{ MEMBER("url_sources", FIELD_ANY), .unsupported = "this release has no web tools" },
	{ 0 },
};

static const struct field builtin_fields[] = {
	{ MEMBER("default_config", FIELD_OBJECT), .members = default_config_fields },
	{ MEMBER("configs", FIELD_ARRAY), .max = G_N_ELEMENTS(builtin_names) - 1,
	  ITEMS(.types = FIELD_OBJECT, .members = config_fields) },
	{ 0 },
};

static const struct field custom_fields[] = {
	{ MEMBER("name", FIELD_TEXT), .required = true, .min = 1, .max = 128 },
	{ MEMBER("description", FIELD_TEXT), .required = true, .min = 1 },
	{ MEMBER("input_schema", FIELD_OBJECT), .required = true },
	{ POLICY_FIELD },
	{ 0 },
};

static const struct variant tool_variants[] = {
	{ BUILTIN_TOOLSET, .members = builtin_fields },
	{ "custom", .members = custom_fields },
	{ "mcp_toolset", .unsupported = "this release has no MCP client" },
	{ 0 },
};

const struct field toolset_item = { .types = FIELD_OBJECT, .variants = tool_variants };

struct setting {
	bool enabled;
	enum policy policy;
};

static const struct setting open_setting = { true, POLICY_ALLOW };

const char *policy_name(enum policy policy)
{
	return policies[policy - POLICY_ALLOW].type;
}

static struct setting read_setting(json_object *config, struct setting inherited)
{
	json_object *policy = json_get(config, "permission_policy");

	if (json_get(config, "enabled"))
		inherited.enabled = json_get_bool(config, "enabled");
	if (!policy)
		return inherited;
	/* A policy that this release does not know must not let a call through. */
	inherited.policy = POLICY_NEVER;
	for (enum policy known = POLICY_ALLOW; known < POLICY_NEVER; known++) {
		if (json_text_is(policy, "type", policy_name(known)))
			inherited.policy = known;
	}
	return inherited;
}

static void write_setting(GString *out, struct setting setting)
{
	emit_bool(out, "enabled", setting.enabled);
	emit_tag(out, "permission_policy", policy_name(setting.policy));
}

static bool refuse(struct error *err, size_t index, const char *member, const char *problem)
{
	g_autofree char *path = g_strdup_printf("tools.%zu.%s", index, member);

	return fail_field(err, path, "%s", problem);
}

/* Returns a problem, or NULL. */
static const char *write_config(GString *out, json_object *config, struct setting defaults,
				GHashTable *seen)
{
	const char *name = json_get_text(config, "name");
	struct setting setting = read_setting(config, defaults);

	if (!g_hash_table_add(seen, (char *)name))
		return "configures one tool twice.";
	if (json_get(config, "type") && !json_text_is(config, "type", name))
		return "has an entry whose type differs from its name.";
	if (setting.enabled && g_str_has_prefix(name, "web_"))
		return "enables web_fetch or web_search, which this release does not have.";

	emit_object(out, NULL);
	emit_text(out, "name", name);
	emit_text(out, "type", name);
	write_setting(out, setting);
	if (!strcmp(name, "web_fetch"))
		emit_null(out, "url_sources");
	emit_object_end(out);
	return NULL;
}

static bool write_builtin(GString *out, json_object *tool, size_t index, GHashTable *seen,
			  struct error *err)
{
	struct setting defaults = read_setting(json_get(tool, "default_config"), open_setting);

	if (!g_hash_table_add(seen, (char *)"the toolset"))
		return refuse(err, index, "type", "repeats the built-in toolset.");
	emit_object(out, "default_config");
	write_setting(out, defaults);
	emit_object_end(out);
	emit_array(out, "configs");
	json_each(config, json_get(tool, "configs")) {
		const char *problem = write_config(out, config, defaults, seen);

		if (problem)
			return refuse(err, index, "configs", problem);
	}
	emit_array_end(out);
	return true;
}

static bool write_custom(GString *out, json_object *tool, size_t index, GHashTable *seen,
			 struct error *err)
{
	const char *name = json_get_text(tool, "name");
	json_object *schema = json_get(tool, "input_schema");

	if (name[strspn(name, TOOL_NAME_CHARACTERS)])
		return refuse(err, index, "name", "may hold only letters, digits, _ and -.");
	if (g_strv_contains(builtin_names, name) || g_str_has_prefix(name, "mcp__"))
		return refuse(err, index, "name", "is reserved.");
	if (!g_hash_table_add(seen, (char *)name))
		return refuse(err, index, "name", "is the name of an earlier tool.");
	if (!json_text_is(schema, "type", "object"))
		return refuse(err, index, "input_schema.type", "must be \"object\".");
	if (json_has(schema, "oneOf") || json_has(schema, "anyOf") || json_has(schema, "allOf"))
		return refuse(err, index, "input_schema",
			      "cannot have oneOf, anyOf or allOf at its top level.");

	emit_text(out, "name", name);
	emit_text(out, "description", json_get_text(tool, "description"));
	emit_tree(out, "input_schema", schema);
	emit_tag(out, "permission_policy", policy_name(toolset_custom_policy(tool)));
	return true;
}

bool toolset_write(GString *out, json_object *tools, struct error *err)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	emit_array(out, "tools");
	json_each(tool, tools) {
		bool custom = json_text_is(tool, "type", "custom");

		emit_object(out, NULL);
		emit_text(out, "type", json_get_text(tool, "type"));
		if (!(custom ? write_custom : write_builtin)(out, tool, tool_index, seen, err))
			return false;
		emit_object_end(out);
	}
	emit_array_end(out);
	return true;
}

enum policy toolset_builtin_policy(json_object *tools, const char *name)
{
	json_each(tool, tools) {
		if (!json_text_is(tool, "type", BUILTIN_TOOLSET))
			continue;

		struct setting setting =
			read_setting(json_get(tool, "default_config"), open_setting);

		json_each(config, json_get(tool, "configs")) {
			if (json_text_is(config, "name", name))
				setting = read_setting(config, setting);
		}
		return setting.enabled ? setting.policy : POLICY_DISABLED;
	}
	return POLICY_DISABLED;
}

enum policy toolset_custom_policy(json_object *tool)
{
	return read_setting(tool, open_setting).policy;
}

bool toolset_check_input(json_object *tools, const char *name, json_object *input,
			 struct error *err)
{
	const struct builtin *builtin = builtin_find(name);

	if (builtin)
		return field_decode(builtin->input, input, NULL, err);
	json_each(tool, tools) {
		if (json_text_is(tool, "name", name))
			return schema_check(json_get(tool, "input_schema"), input, err);
	}
	return fail(err, ERR_INVALID, "The agent no longer has the tool %s.", name);
}

enum policy toolset_policy(json_object *tools, const char *name, bool is_custom)
{
	if (!is_custom)
		return toolset_builtin_policy(tools, name);
	json_each(tool, tools) {
		if (json_text_is(tool, "type", "custom") && json_text_is(tool, "name", name))
			return toolset_custom_policy(tool);
	}
	return POLICY_DISABLED;
}
