/* Anthropic's Messages API. */
#include <string.h>

#include "base/emit.h"
#include "core/content.h"
#include "jobs/model/wire.h"

#define CACHE_MARK "\"cache_control\":{\"type\":\"ephemeral\"}"

static void write_blocks(GString *out, json_object *content)
{
	json_each(block, content) {
		if (!content_block_is_blank(block))
			emit_tree(out, NULL, block);
	}
}

static void write_result(GString *out, json_object *entry)
{
	json_object *content = json_get(entry, "content");

	emit_object(out, NULL);
	emit_text(out, "type", "tool_result");
	emit_text(out, "tool_use_id", json_get_text(entry, "call_id"));
	emit_bool(out, "is_error", json_get_bool(entry, "is_error"));
	if (content_is_blank(content)) {
		emit_text(out, "content", WIRE_EMPTY_RESULT);
	} else {
		emit_array(out, "content");
		write_blocks(out, content);
		emit_array_end(out);
	}
	emit_object_end(out);
}

static void write_part(GString *out, json_object *part)
{
	if (json_text_is(part, "type", "text")) {
		json_object *text = json_get(part, "text");

		content_write_text(out, json_object_get_string(text),
				   json_object_get_string_len(text));
	} else if (json_text_is(part, "type", "call")) {
		emit_object(out, NULL);
		emit_text(out, "type", "tool_use");
		emit_text(out, "id", json_get_text(part, "id"));
		emit_text(out, "name", json_get_text(part, "name"));
		emit_json(out, "input", json_get_text(part, "input"));
		emit_object_end(out);
	} else if (wire_opaque(&anthropic_wire, part)) {
		emit_json(out, NULL, wire_opaque(&anthropic_wire, part));
	}
}

/* All the results of one reply, and any text after them, have to be in one user message. */
static void add_entry(struct conversation *conversation, json_object *entry)
{
	bool from_assistant = json_text_is(entry, "role", "assistant");
	const char *role = from_assistant ? "assistant" : "user";
	GString *out = conversation->messages;

	if (from_assistant && !g_strcmp0(conversation->last_role, "user"))
		conversation->last_request_size = out->len;
	if (!g_strcmp0(conversation->last_role, role)) {
		g_string_truncate(out, out->len - strlen("]}"));
	} else {
		emit_object(out, NULL);
		emit_text(out, "role", role);
		emit_array(out, "content");
	}
	conversation->last_role = role;

	if (json_text_is(entry, "role", "tool")) {
		write_result(out, entry);
	} else if (from_assistant) {
		json_each(part, json_get(entry, "content"))
			write_part(out, part);
	} else {
		write_blocks(out, json_get(entry, "content"));
	}
	emit_array_end(out);
	emit_object_end(out);
}

static void write_tool(GString *out, const struct tool_spec *tool)
{
	emit_object(out, NULL);
	emit_text(out, "name", tool->name);
	emit_text(out, "description", tool->description);
	emit_json(out, "input_schema", tool->schema);
	emit_object_end(out);
}

/* Copies messages that end at `to`, and marks the last block of the last for the cache. */
static void copy_marked(GString *out, const char *from, const char *to)
{
	g_string_append_len(out, from, to - from - (gssize)strlen("}]}"));
	g_string_append(out, "," CACHE_MARK "}]}");
}

/*
 * The marks are not part of the encoded history, which is why that is a stable prefix. The API
 * looks only 20 blocks back from a mark, so the end of the last request gets one too.
 */
static void write_messages(GString *out, const struct conversation *conversation)
{
	const char *all = conversation->messages->str;
	size_t split = conversation->last_request_size;

	emit_json(out, "messages", "");
	if (split)
		copy_marked(out, all, all + split);
	copy_marked(out, all + split, all + conversation->messages->len);
	emit_array_end(out);
}

static void write_options(GString *out, const struct model_request *request)
{
	const char *thinking = request->is_plain ? NULL : request->target->thinking;
	auto_json json_object *parsed = thinking ? json_parse_stored(thinking) : NULL;
	const char *schema = wire_output_schema(request);
	int64_t budget = json_get_int(parsed, "budget_tokens"), limit = request->max_output_tokens;

	/* The limit includes the budget for thinking, and has to be above it. */
	emit_int(out, "max_tokens",
		 limit > budget ? limit : budget + (limit ?: WIRE_DEFAULT_OUTPUT_TOKENS));
	if (thinking)
		emit_json(out, "thinking", thinking);
	if (!request->effort && !schema)
		return;
	emit_object(out, "output_config");
	if (request->effort)
		emit_text(out, "effort", request->effort);
	if (schema) {
		emit_object(out, "format");
		emit_text(out, "type", "json_schema");
		emit_json(out, "schema", schema);
		emit_object_end(out);
	}
	emit_object_end(out);
}

static void write_request(GString *out, const struct model_request *request)
{
	emit_object(out, NULL);
	emit_text(out, "model", request->target->model);
	emit_bool(out, "stream", true);
	write_options(out, request);
	if (request->tools)
		emit_json(out, "tools", request->tools);
	if (request->system && !content_text_is_blank(request->system, strlen(request->system))) {
		emit_array(out, "system");
		emit_object(out, NULL);
		emit_text(out, "type", "text");
		emit_text(out, "text", request->system);
		emit_members(out, "{" CACHE_MARK "}");
		emit_object_end(out);
		emit_array_end(out);
	}
	write_messages(out, request->conversation);
	emit_object_end(out);
}

/* Counts are running totals, and an event may leave any of them out. */
static void read_usage(struct reply *reply, json_object *counts)
{
	struct usage *usage = &reply->usage;

	reply->has_usage |= counts != NULL;
	usage->input_tokens = reply_count(counts, "input_tokens", usage->input_tokens);
	usage->output_tokens = reply_count(counts, "output_tokens", usage->output_tokens);
	usage->cache_read_tokens =
		reply_count(counts, "cache_read_input_tokens", usage->cache_read_tokens);
	usage->cache_write_tokens =
		reply_count(counts, "cache_creation_input_tokens", usage->cache_write_tokens);
}

static void start_block(struct reply *reply, int64_t index, json_object *block)
{
	if (json_text_is(block, "type", "text")) {
		reply_extend(reply, reply_add_part(reply, PART_TEXT, index), block, "text");
	} else if (json_text_is(block, "type", "tool_use")) {
		struct part *call = reply_add_part(reply, PART_CALL, index);
		json_object *input = json_get(block, "input");

		call->call_id = g_strdup(json_get_text(block, "id"));
		call->name = g_strdup(json_get_text(block, "name"));
		/* Anthropic starts with {} and streams the rest; a gateway may send it whole. */
		if (json_object_is_type(input, json_type_object) &&
		    json_object_object_length(input))
			emit_tree(call->text, NULL, input);
	} else if (json_text_is(block, "type", "thinking")) {
		struct part *thinking = reply_add_part(reply, PART_THINKING, index);

		reply_extend(reply, thinking, block, "thinking");
		json_append_text(thinking->signature, block, "signature");
	} else if (json_text_is(block, "type", "redacted_thinking")) {
		reply_add_part(reply, PART_THINKING, index)->opaque = json_to_text(block);
	}
}

static void extend_part(struct reply *reply, enum part_type type, int64_t index, json_object *delta,
			const char *key)
{
	struct part *part = json_get(delta, key) ? reply_find_part(reply, type, index) : NULL;

	if (part)
		reply_extend(reply, part, delta, key);
}

static void extend_block(struct reply *reply, int64_t index, json_object *delta)
{
	struct part *signed_part =
		json_get(delta, "signature") ? reply_find_part(reply, PART_THINKING, index) : NULL;

	extend_part(reply, PART_TEXT, index, delta, "text");
	extend_part(reply, PART_CALL, index, delta, "partial_json");
	extend_part(reply, PART_THINKING, index, delta, "thinking");
	if (signed_part)
		json_append_text(signed_part->signature, delta, "signature");
}

static void read_stop(struct reply *reply, json_object *delta)
{
	json_object *details = json_get(delta, "stop_details");

	if (json_text_is(delta, "stop_reason", "refusal"))
		reply->finish = FINISH_REFUSAL;
	else if (json_text_is(delta, "stop_reason", "max_tokens") ||
		 json_text_is(delta, "stop_reason", "model_context_window_exceeded"))
		reply->finish = FINISH_CUT_OFF;
	else if (json_get(delta, "stop_reason"))
		reply->finish = FINISH_STOP;
	if (json_text_is(details, "type", "refusal") && !reply->refusal_details)
		reply->refusal_details = json_to_text(details);
}

/* The API adds kinds of event and block over time, and asks that unknown ones be passed over. */
static bool read_event(struct reply *reply, json_object *event, struct error *err)
{
	const char *type = json_get_text(event, "type") ?: "";
	int64_t index = json_get_int(event, "index");

	if (!strcmp(type, "content_block_delta")) {
		extend_block(reply, index, json_get(event, "delta"));
	} else if (!strcmp(type, "content_block_start")) {
		start_block(reply, index, json_get(event, "content_block"));
	} else if (!strcmp(type, "message_start")) {
		read_usage(reply, json_get(json_get(event, "message"), "usage"));
	} else if (!strcmp(type, "message_delta")) {
		read_usage(reply, json_get(event, "usage"));
		read_stop(reply, json_get(event, "delta"));
	} else if (!strcmp(type, "message_stop")) {
		reply->complete = true;
	} else if (json_get(event, "error")) {
		return reply_fail(reply, 0, json_get(event, "error"), err);
	}
	return true;
}

static char *seal_thinking(const struct part *part)
{
	/* The API would refuse it in every later request. */
	if (!part->signature->len)
		return NULL;

	GString *block = g_string_new(NULL);

	emit_object(block, NULL);
	emit_text(block, "type", "thinking");
	emit_text_len(block, "thinking", part->text->str, part->text->len);
	emit_text_len(block, "signature", part->signature->str, part->signature->len);
	emit_object_end(block);
	return g_string_free(block, false);
}

const struct wire anthropic_wire = {
	.name = "anthropic",
	.path = "/messages",
	.key_header = "x-api-key: ",
	.version_header = "anthropic-version: 2023-06-01",
	.add_entry = add_entry,
	.write_tool = write_tool,
	.write_request = write_request,
	.read_event = read_event,
	.seal_thinking = seal_thinking,
};
