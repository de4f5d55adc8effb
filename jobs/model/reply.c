#include "jobs/model/reply.h"

#include <string.h>

static void free_part(void *data)
{
	struct part *part = data;

	g_string_free(part->text, true);
	if (part->signature)
		g_string_free(part->signature, true);
	g_free(part->call_id);
	g_free(part->name);
	g_free(part->opaque);
	g_free(part);
}

void reply_init(struct reply *reply)
{
	*reply = (struct reply){ .parts = g_ptr_array_new_with_free_func(free_part),
				 .text = g_string_new(NULL) };
}

void reply_clear(struct reply *reply)
{
	if (!reply->parts)
		return;
	g_ptr_array_unref(reply->parts);
	g_string_free(reply->text, true);
	g_free(reply->refusal_details);
	*reply = (struct reply){ 0 };
}

struct part *reply_add_part(struct reply *reply, enum part_type type, int64_t index)
{
	struct part *part = g_new(struct part, 1);

	*part = (struct part){ .type = type, .index = index, .text = g_string_new(NULL) };
	if (type == PART_THINKING) {
		part->signature = g_string_new(NULL);
		reply->has_thinking = true;
	}
	g_ptr_array_add(reply->parts, part);
	return part;
}

struct part *reply_find_part(const struct reply *reply, enum part_type type, int64_t index)
{
	for (unsigned i = reply->parts->len; i--;) {
		struct part *part = reply->parts->pdata[i];

		if (part->type == type && (index < 0 || part->index == index))
			return part;
	}
	return NULL;
}

void reply_extend(struct reply *reply, struct part *part, json_object *object, const char *key)
{
	size_t before = part->text->len;

	json_append_text(part->text, object, key);

	size_t size = part->text->len - before;

	if (part->type != PART_TEXT || !size)
		return;
	if (!before && reply->text->len)
		g_string_append(reply->text, "\n\n");
	g_string_append_len(reply->text, part->text->str + before, (gssize)size);
}

size_t reply_size(const struct reply *reply)
{
	size_t size = 0;

	for (unsigned i = 0; i < reply->parts->len; i++) {
		const struct part *part = reply->parts->pdata[i];

		size += 1 + part->text->len + (part->signature ? part->signature->len : 0);
	}
	return size;
}

int64_t reply_count(json_object *usage, const char *key, int64_t otherwise)
{
	return json_get(usage, key) ? CLAMP(json_get_int(usage, key), 0, G_MAXINT32) : otherwise;
}

static bool mentions(const char *text, const char *const *words)
{
	for (; *words; words++) {
		if (strcasestr(text, *words))
			return true;
	}
	return false;
}
#define MENTIONS(text, ...) mentions(text, (const char *const[]){ __VA_ARGS__, NULL })

/* As in "you requested 9000 tokens (1000 in the messages, 8000 in the completion)". */
static bool output_outweighs_input(const char *error)
{
	g_autoptr(GRegex) shares = g_regex_new(
		"\\((\\d+) (?:in the messages|of text input)[^)]*?(\\d+) in the (?:completion|output)",
		G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(shares, error, 0, &match))
		return false;

	g_autofree char *input = g_match_info_fetch(match, 1);
	g_autofree char *output = g_match_info_fetch(match, 2);

	return g_ascii_strtoll(output, NULL, 10) > g_ascii_strtoll(input, NULL, 10);
}

/* Every provider words these differently, and few give them a code. */
static enum fault classify_refusal(int64_t status, const char *error)
{
	if (MENTIONS(error, "max_tokens", "max_completion_tokens", "max_output_tokens") &&
	    MENTIONS(error, "too large", "exceed", "maximum", "less than", "at most", "range", ">"))
		return FAULT_OUTPUT_TOO_LONG;
	if (MENTIONS(error, "api key", "valid model", "model not exist", "model not found",
		     "model_not_found"))
		return FAULT_PERMANENT;
	if (output_outweighs_input(error))
		return FAULT_OUTPUT_TOO_LONG;
	if (MENTIONS(error, "prompt is too long", "context length", "context_length",
		     "context size", "context window", "input token count", "too many tokens",
		     "maximum prompt length"))
		return FAULT_TOO_LONG;
	if (MENTIONS(error, "image", "pdf", ".document", "file_data", "multimodal", "media_type"))
		return FAULT_MEDIA;
	if (MENTIONS(error, "signature", "thinking", "reasoning_content", "encrypted"))
		return FAULT_THINKING;
	return status == 413 ? FAULT_TOO_LONG : FAULT_UNEXPLAINED;
}

/* Providers agree on statuses, but inside a stream there is only the wording to go by. */
static enum fault classify(int64_t status, const char *error)
{
	if (status == 402 || MENTIONS(error, "insufficient_quota", "exceeded your current quota",
				      "billing_error", "credit balance", "spend limit"))
		return FAULT_BILLING;
	if (status == 429 || (!status && MENTIONS(error, "rate_limit")))
		return FAULT_RATE_LIMITED;
	if (status == 529 || status == 503 || (!status && MENTIONS(error, "overloaded")))
		return FAULT_OVERLOADED;
	if (status == 400 || status == 413 || status == 415 || status == 422 ||
	    (!status && MENTIONS(error, "invalid_request", "context_length")))
		return classify_refusal(status, error);
	/* llama.cpp and OpenRouter, for a model that cannot see. */
	if (MENTIONS(error, "image input"))
		return FAULT_MEDIA;
	if (status)
		return status == 408 || status == 409 || status >= 500 ? FAULT_TRANSIENT
								       : FAULT_PERMANENT;
	return MENTIONS(error, "authentication", "permission", "not_found") ? FAULT_PERMANENT
									    : FAULT_TRANSIENT;
}

bool reply_fail(struct reply *reply, long status, json_object *error, struct error *err)
{
	const char *whole = json_object_get_string(error) ?: "no reason was given";
	const char *message = json_get_text(error, "message") ?: whole;
	int64_t code = json_get_int(error, "code");

	reply->was_refused = true;
	reply->fault = classify(status ?: code >= 400 && code < 600 ? code : 0, whole);
	if (status)
		return fail(err, ERR_INTERNAL, "The provider answered %ld: %s", status, message);
	return fail(err, ERR_INTERNAL, "The provider's stream failed: %s", message);
}
