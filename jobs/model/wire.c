#include "jobs/model/wire.h"

#include <math.h>

#include "base/emit.h"
#include "core/content.h"

enum { TICKS_PER_NANO_USD = 10, MAX_REQUEST_DOLLARS = 1000000 };

const struct wire *wire_of(const struct connection *connection)
{
	static const struct wire *const wires[] = {
		[WIRE_MESSAGES] = &anthropic_wire,
		[WIRE_CHAT_COMPLETIONS] = &chat_completions_wire,
		[WIRE_RESPONSES] = &responses_wire,
	};

	return wires[connection->wire];
}

const char *wire_opaque(const struct wire *wire, json_object *part)
{
	json_object *opaque = json_get(part, "opaque");

	return json_text_is(opaque, "wire", wire->name) ? json_get_text(opaque, "json") : NULL;
}

const char *wire_output_schema(const struct model_request *request)
{
	return request->is_plain ? NULL : request->target->output_schema;
}

char *wire_media_url(json_object *block)
{
	json_object *source = json_get(block, "source");

	return g_strdup(json_get_text(source, "url"))
		       ?: g_strconcat("data:", json_get_text(source, "media_type"), ";base64,",
				      json_get_text(source, "data"), NULL);
}

void wire_write_user_parts(GString *out, const GString *parts)
{
	if (!parts->len)
		return;
	emit_object(out, NULL);
	emit_text(out, "role", "user");
	emit_array(out, "content");
	emit_json(out, NULL, parts->str);
	emit_array_end(out);
	emit_object_end(out);
}

void wire_write_user(GString *out, json_object *content, const struct part_writers *write)
{
	g_autoptr(GString) parts = g_string_new(NULL);
	g_autoptr(GString) text = g_string_new(NULL);

	json_each(block, content) {
		content_append_block(g_string_truncate(text, 0), block);
		if (text->len)
			write->text(parts, text->str, text->len);
		if (content_block_is_media(block))
			write->media(parts, block);
	}
	wire_write_user_parts(out, parts);
}

void wire_write_result(struct conversation *conversation, const char *key, json_object *entry,
		       const struct part_writers *write)
{
	json_object *content = json_get(entry, "content");
	g_autoptr(GString) text = g_string_new(NULL);
	GString *held = conversation->held;
	size_t held_before = held->len;

	json_each(block, content) {
		if (content_block_is_media(block))
			write->media(held, block);
	}
	content_append_text(text, content);
	if (!text->len)
		g_string_assign(text, held->len > held_before ? "The result is attached below."
							      : WIRE_EMPTY_RESULT);
	/* Neither API has a flag for it. */
	if (json_get_bool(entry, "is_error"))
		g_string_prepend(text, "Error: ");
	emit_text_len(conversation->messages, key, text->str, text->len);
}

void wire_write_named_schema(GString *out, const char *schema)
{
	emit_text(out, "name", "answer");
	emit_json(out, "schema", schema);
	/* Strict mode refuses most schemas, such as any with an optional member. */
	emit_bool(out, "strict", false);
}

struct part *wire_open_part(struct reply *reply, enum part_type type, int64_t index)
{
	return reply_find_part(reply, type, index) ?: reply_add_part(reply, type, index);
}

static bool is_amount(json_object *value)
{
	return (json_object_is_type(value, json_type_double) ||
		json_object_is_type(value, json_type_int)) &&
	       json_object_get_double(value) >= 0;
}

/* As xAI and OpenRouter give it. */
static void read_cost(struct reply *reply, json_object *counts)
{
	json_object *ticks = json_get(counts, "cost_in_usd_ticks"),
		    *cost = json_get(counts, "cost");
	json_object *upstream =
		json_get(json_get(counts, "cost_details"), "upstream_inference_cost");
	double dollars = json_object_get_double(cost);

	if (is_amount(ticks))
		dollars = json_object_get_double(ticks) / TICKS_PER_NANO_USD / 1e9;
	else if (!is_amount(cost))
		return;
	/* With the customer's own key, `cost` is only OpenRouter's fee. */
	if (json_get_bool(counts, "is_byok") && is_amount(upstream))
		dollars += json_object_get_double(upstream);
	reply->has_cost = true;
	reply->nano_usd = llround(MIN(dollars, MAX_REQUEST_DOLLARS) * 1e9);
}

void wire_read_usage(struct reply *reply, json_object *counts, const struct usage_keys *keys)
{
	if (!counts)
		return;

	json_object *details = json_get(counts, keys->input_details);
	int64_t input = reply_count(counts, keys->input, 0);
	struct usage *usage = &reply->usage;

	reply->has_usage = true;
	usage->cache_read_tokens = reply_count(details, "cached_tokens", 0);
	usage->cache_write_tokens = reply_count(details, "cache_write_tokens", 0);
	usage->input_tokens = MAX(input - usage->cache_read_tokens - usage->cache_write_tokens, 0);
	/* xAI and Gemini count reasoning, which they charge as output, only in the total. */
	usage->output_tokens =
		MAX(reply_count(counts, keys->output, 0),
		    reply_count(counts, "total_tokens", 0) - usage_prompt_tokens(usage));
	read_cost(reply, counts);
}

void conversation_init(struct conversation *conversation)
{
	*conversation = (struct conversation){ .messages = g_string_new("["),
					       .system = g_string_new(NULL),
					       .held = g_string_new(NULL) };
}

void conversation_clear(struct conversation *conversation)
{
	g_string_free(conversation->messages, true);
	g_string_free(conversation->system, true);
	g_string_free(conversation->held, true);
}

size_t conversation_footprint(const struct conversation *conversation)
{
	return conversation->messages->allocated_len + conversation->system->allocated_len +
	       conversation->held->allocated_len;
}
