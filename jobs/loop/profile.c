#include "jobs/loop/profile.h"

#include <string.h>

#include "base/emit.h"
#include "base/schema.h"

enum { ALIAS_HASH_LENGTH = 8 };

static void clear_tool(void *data)
{
	struct tool *tool = data;

	g_free(tool->name);
	g_free(tool->alias);
	g_free(tool->schema);
}

/* A name that is too long gets one that is as distinct, and the same every time. */
static char *alias_for(const char *name)
{
	if (strlen(name) <= TOOL_NAME_MAX_LENGTH)
		return g_strdup(name);

	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);

	return g_strdup_printf("%.*s_%.*s", TOOL_NAME_MAX_LENGTH - ALIAS_HASH_LENGTH - 1, name,
			       ALIAS_HASH_LENGTH, hash);
}

struct offer {
	const struct wire *wire;
	GArray *tools;
	GString *encoded;
};

static void add_tool(const struct offer *offer, struct tool tool, const char *description,
		     const char *schema)
{
	tool.alias = alias_for(tool.name);
	g_array_append_val(offer->tools, tool);
	if (tool.policy != POLICY_NEVER)
		offer->wire->write_tool(offer->encoded,
					&(struct tool_spec){ tool.alias, description, schema });
}

static void add_builtins(const struct offer *offer, json_object *tools)
{
	g_autoptr(GString) schema = g_string_new(NULL);

	for (const struct builtin *builtin = builtins; builtin->name; builtin++) {
		enum policy policy = toolset_builtin_policy(tools, builtin->name);

		if (policy == POLICY_DISABLED)
			continue;
		schema_write(g_string_truncate(schema, 0), NULL, builtin->input);
		add_tool(offer,
			 (struct tool){ g_strdup(builtin->name), .builtin = builtin,
					.policy = policy },
			 builtin->description, schema->str);
	}
}

static void add_custom(const struct offer *offer, json_object *tool)
{
	json_object *schema = json_get(tool, "input_schema");

	/* Some providers refuse an object schema without properties, or with null for a list. */
	if (!json_get(schema, "properties"))
		json_object_object_add(schema, "properties", json_object_new_object());
	if (!json_get(schema, "required"))
		json_object_object_del(schema, "required");

	char *text = json_to_text(schema);

	add_tool(offer,
		 (struct tool){ g_strdup(json_get_text(tool, "name")), .schema = text,
				.policy = toolset_custom_policy(tool) },
		 json_get_text(tool, "description"), text);
}

void profile_init(struct profile *profile, json_object *agent, const struct wire *wire)
{
	json_object *model = json_get(agent, "model"), *tools = json_get(agent, "tools");
	g_autoptr(GString) encoded = g_string_new(NULL);
	struct offer offer = { wire, g_array_new(false, false, sizeof(struct tool)), encoded };

	g_array_set_clear_func(offer.tools, clear_tool);
	emit_array(encoded, NULL);
	add_builtins(&offer, tools);
	json_each(tool, tools) {
		if (json_text_is(tool, "type", "custom"))
			add_custom(&offer, tool);
	}
	emit_array_end(encoded);

	*profile = (struct profile){
		.effort = g_strdup(json_get_text(json_get(model, "effort"), "type")),
		.system = g_strdup(json_get_text(agent, "system")),
		.max_steps = json_get_int(agent, "max_turns"),
		.tools = offer.tools,
		.encoded_tools = encoded->len > strlen("[]") ? g_strdup(encoded->str) : NULL,
	};
}

void profile_clear(struct profile *profile)
{
	g_free(profile->effort);
	g_free(profile->system);
	g_free(profile->encoded_tools);
	g_clear_pointer(&profile->tools, g_array_unref);
	*profile = (struct profile){ 0 };
}

const struct tool *profile_find_tool(const struct profile *profile, const char *alias)
{
	for (unsigned i = 0; i < profile->tools->len; i++) {
		const struct tool *tool = &g_array_index(profile->tools, struct tool, i);

		if (!strcmp(tool->alias, alias))
			return tool;
	}
	return NULL;
}
