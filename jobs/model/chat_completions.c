/* OpenAI's Chat Completions API, as it and the many servers that imitate it really speak it. */
#include <string.h>

#include "base/emit.h"
#include "core/content.h"
#include "jobs/model/openrouter.h"
#include "jobs/model/wire.h"

/* One string rather than a list of blocks, which not every server takes. */
static void write_content(GString *out, json_object *content)
{
	g_autoptr(GString) text = g_string_new(NULL);

	content_append_text(text, content);
	if (text->len)
		emit_text_len(out, "content", text->str, text->len);
	else
		emit_text(out, "content", NULL);
}

static void write_call(GString *out, json_object *part)
{
	const char *extra = wire_opaque(&chat_completions_wire, part);

	emit_object(out, NULL);
	emit_text(out, "id", json_get_text(part, "id"));
	emit_text(out, "type", "function");
	emit_object(out, "function");
	emit_text(out, "name", json_get_text(part, "name"));
	emit_text(out, "arguments", json_get_text(part, "input"));
	emit_object_end(out);
	if (extra)
		emit_json(out, "extra_content", extra);
	emit_object_end(out);
}

static void write_assistant_members(GString *out, json_object *parts)
{
	bool has_calls = false;

	json_each(part, parts) {
		const char *members = wire_opaque(&chat_completions_wire, part);

		if (members && json_text_is(part, "type", "opaque"))
			emit_members(out, members);
	}
	json_each(part, parts) {
		if (!json_text_is(part, "type", "call"))
			continue;
		if (!has_calls)
			emit_array(out, "tool_calls");
		has_calls = true;
		write_call(out, part);
	}
	if (has_calls)
		emit_array_end(out);
}

static void write_media(GString *out, json_object *block)
{
	const char *url = json_get_text(json_get(block, "source"), "url");
	g_autofree char *target = wire_media_url(block);
	bool is_image = json_text_is(block, "type", "image");

	if (!is_image && url) { /* this API fetches only images */
		content_write_text(out, url, strlen(url));
		return;
	}
	emit_object(out, NULL);
	emit_text(out, "type", is_image ? "image_url" : "file");
	emit_object(out, is_image ? "image_url" : "file");
	if (!is_image)
		emit_text(out, "filename", "document.pdf");
	emit_text(out, is_image ? "url" : "file_data", target);
	emit_object_end(out);
	emit_object_end(out);
}

static bool has_media(json_object *content)
{
	json_each(block, content) {
		if (content_block_is_media(block))
			return true;
	}
	return false;
}

static const struct part_writers writers = { content_write_text, write_media };

static void add_result(struct conversation *conversation, json_object *entry)
{
	GString *out = conversation->messages;

	emit_object(out, NULL);
	emit_text(out, "role", "tool");
	emit_text(out, "tool_call_id", json_get_text(entry, "call_id"));
	wire_write_result(conversation, "content", entry, &writers);
	emit_object_end(out);
}

static void add_entry(struct conversation *conversation, json_object *entry)
{
	json_object *content = json_get(entry, "content");
	GString *out = conversation->messages;

	if (json_text_is(entry, "role", "tool")) {
		add_result(conversation, entry);
		return;
	}
	wire_write_user_parts(out, conversation->held);
	g_string_truncate(conversation->held, 0);
	if (has_media(content)) {
		wire_write_user(out, content, &writers);
		return;
	}
	emit_object(out, NULL);
	emit_text(out, "role", json_get_text(entry, "role"));
	write_content(out, content);
	if (json_text_is(entry, "role", "assistant"))
		write_assistant_members(out, content);
	emit_object_end(out);
}

static void write_tool(GString *out, const struct tool_spec *tool)
{
	emit_object(out, NULL);
	emit_text(out, "type", "function");
	emit_object(out, "function");
	emit_text(out, "name", tool->name);
	emit_text(out, "description", tool->description);
	emit_json(out, "parameters", tool->schema);
	emit_object_end(out);
	emit_object_end(out);
}

static void write_options(GString *out, const struct model_request *request)
{
	const struct target *target = request->target;
	const char *schema = wire_output_schema(request);
	bool is_openai = target->connection.vendor->wants_max_completion_tokens;

	if (request->max_output_tokens)
		emit_int(out, is_openai ? "max_completion_tokens" : "max_tokens",
			 request->max_output_tokens);
	if (request->effort)
		emit_text(out, "reasoning_effort", request->effort);
	if (target->routing)
		openrouter_write_routing(out, target->routing);
	if (schema) {
		emit_object(out, "response_format");
		emit_text(out, "type", "json_schema");
		emit_object(out, "json_schema");
		wire_write_named_schema(out, schema);
		emit_object_end(out);
		emit_object_end(out);
	}
}

static void write_request(GString *out, const struct model_request *request)
{
	const GString *messages = request->conversation->messages;

	emit_object(out, NULL);
	emit_text(out, "model", request->target->model);
	emit_members(out, "{\"stream\":true,\"stream_options\":{\"include_usage\":true}}");
	write_options(out, request);
	if (request->tools)
		emit_json(out, "tools", request->tools);
	emit_array(out, "messages");
	if (request->system) {
		emit_object(out, NULL);
		emit_text(out, "role", "system");
		emit_text(out, "content", request->system);
		emit_object_end(out);
	}
	emit_json(out, NULL, messages->str + strlen("["));
	wire_write_user_parts(out, request->conversation->held);
	emit_array_end(out);
	emit_object_end(out);
}

/* Servers send "" and null for what they mean to leave out. */
static const char *given(json_object *object, const char *key)
{
	const char *text = json_get_text(object, key);

	return text && *text ? text : NULL;
}

/*
 * Some servers number no call, some number all of them 0, and some repeat the id in every delta.
 * So an index picks the call, and an id that differs from that call's opens a new one.
 */
static struct part *find_call(struct reply *reply, json_object *delta)
{
	int64_t index = json_get(delta, "index") ? MAX(json_get_int(delta, "index"), 0) : -1;
	struct part *call = reply_find_part(reply, PART_CALL, index);
	const char *id = given(delta, "id");

	if (!call || (id && call->call_id && strcmp(id, call->call_id) != 0))
		call = reply_add_part(reply, PART_CALL, index);
	call->call_id = call->call_id ?: g_strdup(id);
	return call;
}

static void read_call(struct reply *reply, json_object *delta)
{
	json_object *function = json_get(delta, "function");
	json_object *arguments = json_get(function, "arguments");
	struct part *call = find_call(reply, delta);

	call->name = call->name ?: g_strdup(given(function, "name"));
	if (json_object_is_type(arguments, json_type_object))
		emit_tree(call->text, NULL, arguments);
	else
		reply_extend(reply, call, function, "arguments");
	if (json_get(delta, "extra_content") && !call->opaque)
		call->opaque = json_to_text(json_get(delta, "extra_content"));
}

static void read_text(struct reply *reply, enum part_type type, json_object *delta, const char *key)
{
	if (json_object_get_string_len(json_get(delta, key)))
		reply_extend(reply, wire_open_part(reply, type, -1), delta, key);
}

static void read_delta(struct reply *reply, json_object *delta)
{
	json_object *details = json_get(delta, "reasoning_details");

	read_text(reply, PART_THINKING, delta, "reasoning_content");
	if (json_count(details))
		openrouter_collect_reasoning(wire_open_part(reply, PART_THINKING, -1)->signature,
					     details);
	read_text(reply, PART_TEXT, delta, "content");
	json_each(block, json_get(delta, "content"))
		read_text(reply, PART_TEXT, block, "text");
	read_text(reply, PART_TEXT, delta, "refusal");
	/* Under this name it is only shown to us, and is not wanted back. */
	reply->has_thinking |= given(delta, "reasoning") != NULL;
	json_each(call, json_get(delta, "tool_calls")) {
		if (reply->parts->len <= REPLY_MAX_PARTS)
			read_call(reply, call);
	}
}

static bool read_event(struct reply *reply, json_object *event, struct error *err)
{
	static const struct usage_keys keys = { "prompt_tokens", "prompt_tokens_details",
						"completion_tokens" };
	json_object *choice = json_item(json_get(event, "choices"), 0);
	json_object *error = json_get(event, "error") ?: json_get(choice, "error");
	const char *finish = given(choice, "finish_reason");

	wire_read_usage(reply, json_get(event, "usage"), &keys);
	if (error || !g_strcmp0(finish, "error"))
		return reply_fail(reply, 0, error, err);
	read_delta(reply, json_get(choice, "delta"));
	if (!g_strcmp0(finish, "length"))
		reply->finish = FINISH_CUT_OFF;
	else if (!g_strcmp0(finish, "content_filter"))
		reply->finish = FINISH_REFUSAL;
	else if (finish)
		reply->finish = FINISH_STOP;
	return true;
}

/* Servers that send reasoning under these names refuse a history that lacks it. */
static char *seal_thinking(const struct part *part)
{
	GString *members = g_string_new(NULL);

	emit_object(members, NULL);
	if (part->text->len)
		emit_text_len(members, "reasoning_content", part->text->str, part->text->len);
	if (part->signature->len)
		openrouter_write_reasoning(members, part->signature);
	emit_object_end(members);
	return g_string_free(members, false);
}

const struct wire chat_completions_wire = {
	.name = "chat_completions",
	.path = "/chat/completions",
	.key_header = "Authorization: Bearer ",
	.add_entry = add_entry,
	.write_tool = write_tool,
	.write_request = write_request,
	.read_event = read_event,
	.seal_thinking = seal_thinking,
};
