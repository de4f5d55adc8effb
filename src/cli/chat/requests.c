#include "cli/chat/requests.h"

#include <string.h>

#include "base/emit.h"
#include "cli/client.h"

static void write_memory_store(GString *resources, const char *choice)
{
	bool is_read_only = g_str_has_suffix(choice, ":ro");

	emit_object(resources, NULL);
	emit_text(resources, "type", "memory_store");
	emit_text_len(resources, "memory_store_id", choice,
		      strlen(choice) - (is_read_only ? strlen(":ro") : 0));
	emit_text(resources, "access", is_read_only ? "read_only" : "read_write");
	emit_object_end(resources);
}

bool request_session(const struct session_choice *choice, json_object **out, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);
	auto_json json_object *agents = NULL;
	auto_staging staging *files = NULL;

	if (!choice->agent_id && !client_list("/v1/agents?order=asc", 1, &agents, err))
		return false;

	const char *agent_id = choice->agent_id ?: json_get_text(json_item(agents, 0), "id");

	if (!agent_id)
		return fail(err, ERR_NOT_FOUND,
			    "The server has no agent. Add a file to agents/, and "
			    "run `managed-agents reload`.");
	emit_object(body, NULL);
	emit_text(body, "agent", agent_id);
	emit_text(body, "environment_id", choice->environment_id);
	emit_text(body, "title", choice->title);
	emit_array(body, "resources");
	if (!staging_write_mounts(choice->files, &files, body, err))
		return false;
	for (char **store = choice->memory_stores; store && *store; store++)
		write_memory_store(body, *store);
	emit_array_end(body);
	emit_object_end(body);
	return client_call("POST", "/v1/sessions", body->str, out, err);
}

bool request_message(const char *session_id, const char *text, const staging *files,
		     json_object **out, struct error *err)
{
	g_autofree char *path = CLIENT_PATH("/v1/sessions/{}/messages", session_id);
	g_autoptr(GString) body = g_string_new(NULL);
	auto_json json_object *answer = NULL;

	if (!g_utf8_validate(text, -1, NULL))
		return fail(err, ERR_INVALID, "The message is not UTF-8 text.");
	emit_object(body, NULL);
	if (files)
		staging_write_content(files, text, body);
	else
		emit_text(body, "content", text);
	emit_bool(body, "stream", false);
	emit_object_end(body);
	if (!client_call("POST", path, body->str, &answer, err))
		return false;
	*out = json_object_get(json_item(json_get(answer, "data"), 0));
	return true;
}

bool request_events(const char *session_id, const char *events, json_object **out,
		    struct error *err)
{
	g_autofree char *path = CLIENT_PATH("/v1/sessions/{}/events", session_id);
	g_autofree char *body = g_strdup_printf("{\"events\":[%s]}", events);

	return client_call("POST", path, body, out, err);
}

bool request_pending(const char *session_id, json_object **out, struct error *err)
{
	g_autofree char *path = CLIENT_PATH("/v1/x/pending?order=asc&session_id={}", session_id);

	return client_list(path, CLIENT_ALL, out, err);
}

void request_write_confirmation(GString *events, const char *call_id, bool is_allowed,
				const char *deny_message)
{
	emit_object(events, NULL);
	emit_text(events, "type", "user.tool_confirmation");
	emit_text(events, "tool_use_id", call_id);
	emit_text(events, "result", is_allowed ? "allow" : "deny");
	if (deny_message)
		emit_text(events, "deny_message", deny_message);
	emit_object_end(events);
}
