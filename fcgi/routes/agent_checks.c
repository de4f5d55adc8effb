/* What a definition comes to, for those who write one. */
#include "base/emit.h"
#include "core/agent.h"
#include "core/builtin.h"
#include "core/definition.h"
#include "fcgi/guide.h"

static const struct field tools_query[] = {
	{ MEMBER("version", FIELD_INTEGER), .min = 1, .doc = "Defaults to the latest." },
	{ 0 },
};

static void write_tool(GString *out, const char *name, const char *source, enum policy policy)
{
	emit_object(out, NULL);
	emit_text(out, "name", name);
	emit_text(out, "source", source);
	emit_bool(out, "enabled", policy != POLICY_DISABLED);
	emit_text(out, "policy", policy_name(policy == POLICY_DISABLED ? POLICY_NEVER : policy));
	emit_object_end(out);
}

static void write_tools(GString *out, const char *key, const char *snapshot)
{
	auto_json json_object *agent = json_parse_stored(snapshot);
	json_object *tools = json_get(agent, "tools");

	emit_array(out, key);
	for (const struct builtin *builtin = builtins; builtin->name; builtin++)
		write_tool(out, builtin->name, "builtin",
			   toolset_builtin_policy(tools, builtin->name));
	json_each(tool, tools) {
		if (json_text_is(tool, "type", "custom"))
			write_tool(out, json_get_text(tool, "name"), "custom",
				   toolset_custom_policy(tool));
	}
	emit_array_end(out);
}

static bool handle_tools(struct request *req, struct error *err)
{
	auto_agent struct agent agent = { 0 };

	if (!agent_load(req->db, req->project, req->params[0], json_get_int(req->query, "version"),
			&agent, err))
		return false;
	emit_object(req->reply, NULL);
	write_tools(req->reply, "data", agent.snapshot);
	emit_object_end(req->reply);
	return true;
}

static bool handle_validate(struct request *req, struct error *err)
{
	g_autoptr(GString) snapshot = g_string_new(NULL);
	GString *out = req->reply;
	bool valid = field_decode(definition_create_fields, req->body, NULL, err) &&
		     agent_check(req->db, &(struct agent){ .project = req->project }, req->body,
				 snapshot, err);

	if (!valid && err->kind != ERR_INVALID)
		return false;
	emit_object(out, NULL);
	emit_bool(out, "valid", valid);
	emit_array(out, "errors");
	if (!valid) {
		emit_object(out, NULL);
		emit_text(out, "path", err->field);
		emit_text(out, "message", err->message);
		emit_object_end(out);
	}
	emit_array_end(out);
	if (valid)
		write_tools(out, "tools", snapshot->str);
	else
		emit_json(out, "tools", "[]");
	emit_object_end(out);
	return true;
}

const struct route agent_check_routes[] = {
	{ "GET", "/v1/agents/{agent_id}/tools", handle_tools, ACCESS_READ, .query = tools_query,
	  .reply = "ToolPolicyList", .summary = "List the policy that applies to each tool" },
	{ "POST", "/v1/x/agents/validate", handle_validate, ACCESS_READ,
	  .body = definition_create_fields, .checks_own_body = true,
	  .translate = guide_translate_metadata, .reply = "AgentValidation",
	  .summary = "Check an agent's definition without saving it" },
	{ 0 },
};
