/* OpenAI's Responses API, which xAI speaks too. Nothing is stored at the provider. */
#include <string.h>

#include "base/emit.h"
#include "core/content.h"
#include "jobs/model/wire.h"

static void write_input_text(GString *out, const char *text, size_t size)
{
	emit_object(out, NULL);
	emit_text(out, "type", "input_text");
	emit_text_len(out, "text", text, size);
	emit_object_end(out);
}

static void write_media(GString *out, json_object *block)
{
	g_autofree char *url = wire_media_url(block);

	emit_object(out, NULL);
	if (json_text_is(block, "type", "image")) {
		emit_members(out, "{\"type\":\"input_image\",\"detail\":\"auto\"}");
		emit_text(out, "image_url", url);
	} else if (json_get(json_get(block, "source"), "url")) {
		emit_text(out, "type", "input_file");
		emit_text(out, "file_url", url);
	} else {
		emit_members(out, "{\"type\":\"input_file\",\"filename\":\"document.pdf\"}");
		emit_text(out, "file_data", url);
	}
	emit_object_end(out);
}

static const struct part_writers writers = { write_input_text, write_media };

static void add_result(struct conversation *conversation, json_object *entry)
{
	GString *out = conversation->messages;

	emit_object(out, NULL);
	emit_text(out, "type", "function_call_output");
	emit_text(out, "call_id", json_get_text(entry, "call_id"));
	wire_write_result(conversation, "output", entry, &writers);
	emit_object_end(out);
}

static void write_part(GString *out, json_object *part)
{
	const char *members = wire_opaque(&responses_wire, part);

	emit_object(out, NULL);
	if (json_text_is(part, "type", "call")) {
		emit_text(out, "type", "function_call");
		emit_text(out, "call_id", json_get_text(part, "id"));
		emit_text(out, "name", json_get_text(part, "name"));
		emit_text(out, "arguments", json_get_text(part, "input"));
	} else if (json_text_is(part, "type", "text")) {
		emit_members(out, "{\"type\":\"message\",\"role\":\"assistant\"}");
		emit_tree(out, "content", json_get(part, "text"));
	}
	if (members)
		emit_members(out, members);
	emit_object_end(out);
}

static void write_assistant(GString *out, json_object *parts)
{
	size_t end = out->len;

	json_each(part, parts) {
		bool is_reasoning = json_text_is(part, "type", "opaque");

		if (!is_reasoning || wire_opaque(&responses_wire, part))
			write_part(out, part);
		if (!is_reasoning)
			end = out->len;
	}
	/* The API refuses reasoning that led to nothing. */
	g_string_truncate(out, end);
}

static void add_entry(struct conversation *conversation, json_object *entry)
{
	GString *out = conversation->messages;

	if (json_text_is(entry, "role", "tool")) {
		add_result(conversation, entry);
		return;
	}
	wire_write_user_parts(out, conversation->held);
	g_string_truncate(conversation->held, 0);
	if (json_text_is(entry, "role", "assistant"))
		write_assistant(out, json_get(entry, "content"));
	else
		wire_write_user(out, json_get(entry, "content"), &writers);
}

static void write_tool(GString *out, const struct tool_spec *tool)
{
	emit_object(out, NULL);
	emit_text(out, "type", "function");
	emit_text(out, "name", tool->name);
	emit_text(out, "description", tool->description);
	emit_json(out, "parameters", tool->schema);
	/* Or the API would make every optional parameter a required one. */
	emit_bool(out, "strict", false);
	emit_object_end(out);
}

static void write_request(GString *out, const struct model_request *request)
{
	const char *schema = wire_output_schema(request);

	emit_object(out, NULL);
	emit_text(out, "model", request->target->model);
	emit_members(
		out,
		"{\"stream\":true,\"store\":false,\"include\":[\"reasoning.encrypted_content\"]}");
	if (request->max_output_tokens)
		emit_int(out, "max_output_tokens", request->max_output_tokens);
	if (request->effort) {
		emit_object(out, "reasoning");
		emit_text(out, "effort", request->effort);
		emit_object_end(out);
	}
	if (schema) {
		emit_object(out, "text");
		emit_object(out, "format");
		emit_text(out, "type", "json_schema");
		wire_write_named_schema(out, schema);
		emit_object_end(out);
		emit_object_end(out);
	}
	if (request->tools)
		emit_json(out, "tools", request->tools);
	if (request->system)
		emit_text(out, "instructions", request->system);
	emit_json(out, "input", request->conversation->messages->str);
	wire_write_user_parts(out, request->conversation->held);
	emit_array_end(out);
	emit_object_end(out);
}

/* By its id, since llama-server numbers no item, and closes them all at the end. */
static struct part *open_call(struct reply *reply, int64_t index, json_object *item)
{
	const char *id = json_get_text(item, "call_id");

	for (unsigned i = reply->parts->len; i--;) {
		struct part *part = reply->parts->pdata[i];

		if (part->type == PART_CALL && part->index == index &&
		    !g_strcmp0(part->call_id, id))
			return part;
	}

	struct part *call = reply_add_part(reply, PART_CALL, index);

	call->call_id = g_strdup(id);
	return call;
}

static void read_call(struct reply *reply, int64_t index, json_object *item)
{
	struct part *call = open_call(reply, index, item);

	call->name = call->name ?: g_strdup(json_get_text(item, "name"));
	if (*(json_get_text(item, "arguments") ?: ""))
		json_append_text(g_string_truncate(call->text, 0), item, "arguments");
}

static void finish_message(struct reply *reply, int64_t index, json_object *item)
{
	struct part *text = wire_open_part(reply, PART_TEXT, index);
	bool was_streamed = text->text->len;

	json_each(block, was_streamed ? NULL : json_get(item, "content"))
		reply_extend(reply, text, block, json_get(block, "refusal") ? "refusal" : "text");
	/* Without it, models take their own remarks along the way for final answers. */
	if (!text->opaque && (json_text_is(item, "phase", "commentary") ||
			      json_text_is(item, "phase", "final_answer")))
		text->opaque = g_strdup_printf("{\"phase\":\"%s\"}", json_get_text(item, "phase"));
}

/* An item that holds no reasoning only refers to some that was never stored. */
static void finish_reasoning(struct reply *reply, int64_t index, json_object *item)
{
	GString *kept =
		g_string_truncate(wire_open_part(reply, PART_THINKING, index)->signature, 0);

	json_object_object_del(item, "status");
	if (*(json_get_text(item, "encrypted_content") ?: "") ||
	    json_count(json_get(item, "content")))
		emit_tree(kept, NULL, item);
}

static void read_item(struct reply *reply, int64_t index, json_object *item, bool is_done)
{
	if (json_text_is(item, "type", "function_call"))
		read_call(reply, index, item);
	else if (json_text_is(item, "type", "message") && is_done)
		finish_message(reply, index, item);
	else if (json_text_is(item, "type", "reasoning") && is_done)
		finish_reasoning(reply, index, item);
	else if (json_text_is(item, "type", "reasoning"))
		reply_add_part(reply, PART_THINKING, index);
}

static void read_delta(struct reply *reply, const char *type, int64_t index, json_object *event)
{
	static const struct {
		const char *event;
		enum part_type part;
	} deltas[] = {
		{ "response.output_text.delta", PART_TEXT },
		{ "response.function_call_arguments.delta", PART_CALL },
		{ "response.reasoning_summary_text.delta", PART_THINKING },
		{ "response.reasoning_text.delta", PART_THINKING },
		{ "response.refusal.delta", PART_TEXT },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(deltas); i++) {
		if (!strcmp(type, deltas[i].event))
			reply_extend(reply, wire_open_part(reply, deltas[i].part, index), event,
				     "delta");
	}
}

static void read_end(struct reply *reply, json_object *response)
{
	json_object *details = json_get(response, "incomplete_details");

	reply->complete = true;
	if (reply->has_refusal || json_text_is(details, "reason", "content_filter"))
		reply->finish = FINISH_REFUSAL;
	else if (details || json_text_is(response, "status", "incomplete"))
		reply->finish = FINISH_CUT_OFF;
	else
		reply->finish = FINISH_STOP;
}

static bool read_event(struct reply *reply, json_object *event, struct error *err)
{
	static const struct usage_keys keys = { "input_tokens", "input_tokens_details",
						"output_tokens" };
	const char *type = json_get_text(event, "type") ?: "";
	int64_t index =
		json_get(event, "output_index") ? MAX(json_get_int(event, "output_index"), 0) : -1;
	json_object *response = json_get(event, "response");

	wire_read_usage(reply, json_get(response, "usage"), &keys);
	reply->has_refusal |= g_str_has_prefix(type, "response.refusal.");
	if (g_str_has_suffix(type, ".delta"))
		read_delta(reply, type, index, event);
	else if (g_str_has_prefix(type, "response.output_item."))
		read_item(reply, index, json_get(event, "item"), g_str_has_suffix(type, ".done"));
	else if (!strcmp(type, "response.completed") || !strcmp(type, "response.incomplete") ||
		 !strcmp(type, "response.done"))
		read_end(reply, response);
	else if (!strcmp(type, "response.failed"))
		return reply_fail(reply, 0, json_get(response, "error"), err);
	else if (!strcmp(type, "error") || json_get(event, "error"))
		return reply_fail(reply, 0, json_get(event, "error") ?: event, err);
	return true;
}

static char *seal_thinking(const struct part *part)
{
	return part->signature->len ? g_strdup(part->signature->str) : NULL;
}

const struct wire responses_wire = {
	.name = "responses",
	.path = "/responses",
	.key_header = "Authorization: Bearer ",
	.add_entry = add_entry,
	.write_tool = write_tool,
	.write_request = write_request,
	.read_event = read_event,
	.seal_thinking = seal_thinking,
};
