#include "core/definition.h"

#include "base/emit.h"

#define UNSUPPORTED_MODEL_FIELD "unsupported_model_field"

static const struct variant efforts[] = {
	{ .type = "low" },   { .type = "medium" }, { .type = "high" },
	{ .type = "xhigh" }, { .type = "max" },	   { 0 },
};

const struct field definition_model_fields[] = {
	{ MEMBER("id", FIELD_TEXT), .required = true, .min = 1, .max = 256 },
	{ MEMBER("effort", FIELD_TEXT | FIELD_OBJECT), .variants = efforts,
	  CHOICES("low", "medium", "high", "xhigh", "max") },
	{ MEMBER("speed", FIELD_TEXT), CHOICES("standard"), .code = UNSUPPORTED_MODEL_FIELD },
	{ MEMBER("inference_geo", FIELD_TEXT), .code = UNSUPPORTED_MODEL_FIELD,
	  .unsupported = "the workspace's provider decides where inference runs" },
	{ 0 },
};

static const struct field skill_fields[] = {
	{ MEMBER("type", FIELD_TEXT), .required = true, CHOICES("custom", "anthropic") },
	{ MEMBER("skill_id", FIELD_TEXT), .required = true, .min = 1, .max = 256 },
	{ MEMBER("version", FIELD_TEXT), .min = 1, .max = 256 },
	{ 0 },
};

static const struct variant identities[] = {
	{ .type = "service_account" },
	{ "aws_role", .unsupported = "sandboxes have no cloud identity" },
	{ 0 },
};

/* clang-format off */
#define NAME_FIELD MEMBER("name", FIELD_TEXT), .min = 1, .max = 256
#define MODEL_FIELD \
	MEMBER("model", FIELD_TEXT | FIELD_OBJECT), .min = 1, .max = 256, \
	.members = definition_model_fields, .unknown_code = UNSUPPORTED_MODEL_FIELD
#define TOOL_FIELDS \
	{ MEMBER("tools", FIELD_ARRAY), .max = TOOLSET_MAX_TOOLS, .items = &toolset_item }, \
	{ MEMBER("mcp_servers", FIELD_ARRAY), .unsupported = "this release has no MCP client" }
#define OVERRIDABLE_FIELDS \
	TOOL_FIELDS, \
	{ MEMBER("system", FIELD_TEXT), .max = 100000 }, \
	{ MEMBER("skills", FIELD_ARRAY), .max = 500, \
	  ITEMS(.types = FIELD_OBJECT, .members = skill_fields) }
#define OPTIONAL_FIELDS \
	OVERRIDABLE_FIELDS, \
	{ MEMBER("description", FIELD_TEXT), .max = 2048 }, \
	{ .name = "metadata", METADATA_FIELD }, \
	{ MEMBER("max_turns", FIELD_INTEGER), .min = 1, .max = 1000000, \
	  .doc = "The most model requests that one turn may make." }, \
	{ MEMBER("execution_identity", FIELD_OBJECT), .variants = identities }, \
	{ MEMBER("multiagent", FIELD_OBJECT), .unsupported = "this release has no delegation" }
/* clang-format on */

const struct field definition_create_fields[] = {
	{ NAME_FIELD, .required = true },
	{ MODEL_FIELD, .required = true },
	OPTIONAL_FIELDS,
	{ 0 },
};

const struct field definition_update_fields[] = {
	{ NAME_FIELD },
	{ MODEL_FIELD },
	OPTIONAL_FIELDS,
	{ MEMBER("version", FIELD_INTEGER), .min = 1,
	  .doc = "The update is refused unless this is the agent's current version." },
	{ 0 },
};

const struct field definition_override_fields[] = {
	{ MEMBER("id", FIELD_TEXT), .required = true },
	{ MEMBER("version", FIELD_INTEGER), .min = 1 },
	{ MODEL_FIELD },
	OVERRIDABLE_FIELDS,
	{ 0 },
};

const struct field definition_session_update_fields[] = { TOOL_FIELDS, { 0 } };

/* The API takes "x" as short for { member: "x" }. */
static const char *text_or_member(json_object *value, const char *member)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value)
							    : json_get_text(value, member);
}

static void write_model(GString *out, json_object *model, json_object *before)
{
	const char *id = text_or_member(model, "id");
	bool keeps_effort = !json_has(model, "effort") && json_text_is(before, "id", id);
	const char *effort =
		text_or_member(json_get(keeps_effort ? before : model, "effort"), "type");

	emit_object(out, "model");
	emit_text(out, "id", id);
	if (effort)
		emit_tag(out, "effort", effort);
	emit_text(out, "speed", "standard");
	emit_object_end(out);
}

static void write_skills(GString *out, json_object *skills)
{
	emit_array(out, "skills");
	json_each(skill, skills) {
		emit_object(out, NULL);
		emit_text(out, "type", json_get_text(skill, "type"));
		emit_text(out, "skill_id", json_get_text(skill, "skill_id"));
		emit_text(out, "version", json_get_text(skill, "version") ?: "latest");
		emit_object_end(out);
	}
	emit_array_end(out);
}

/* An empty string clears, as null does. */
static void write_optional(GString *out, const char *key, json_object *text)
{
	emit_text(out, key, json_object_get_string_len(text) ? json_object_get_string(text) : NULL);
}

bool definition_write(GString *out, const char *id, int64_t version, json_object *base,
		      json_object *patch, struct error *err)
{
	json_object *name = json_pick(base, patch, "name");
	json_object *model = json_pick(base, patch, "model");

	if (!name || !model)
		return fail_field(err, name ? "model" : "name", "cannot be null.");

	emit_object(out, NULL);
	emit_text(out, "id", id);
	emit_text(out, "type", "agent");
	emit_int(out, "version", version);
	emit_text(out, "name", json_object_get_string(name));
	write_optional(out, "description", json_pick(base, patch, "description"));
	write_model(out, model, json_get(base, "model"));
	write_optional(out, "system", json_pick(base, patch, "system"));
	if (!toolset_write(out, json_pick(base, patch, "tools"), err))
		return false;
	emit_json(out, "mcp_servers", "[]");
	write_skills(out, json_pick(base, patch, "skills"));
	emit_tag(out, "execution_identity", "service_account");
	emit_null(out, "multiagent");
	if (json_pick(base, patch, "max_turns"))
		emit_tree(out, "max_turns", json_pick(base, patch, "max_turns"));
	emit_object_end(out);
	return true;
}
