#include "jobs/model/model.h"

#include <string.h>

#include "base/clock.h"
#include "base/sse.h"
#include "jobs/net/http.h"
#include "jobs/settings.h"

enum {
	/* Shorter ones are placeholders, which could well be words in a message. */
	MIN_SECRET_KEY_LENGTH = 12,
	/* A model may think for long while its provider sends only pings, but not for ever. */
	SILENCES_WITHOUT_PROGRESS = 6,
	/* For the end of the response after the end of the reply, which keeps the connection. */
	CLOSING_TIMEOUT_MS = 500,
};

struct exchange {
	struct sse_parser parser;
	struct reply *reply;
	const struct model_observer *observer;
	bool has_events;
	size_t size; /* of the reply, when it last grew */
	int64_t grew_ms;
};

const struct wire *model_wire(void)
{
	return settings.vendor && settings.vendor->wire == WIRE_ANTHROPIC ? &anthropic_wire
									  : &chat_completions_wire;
}

/* Some providers quote the key that they refuse, and what they say becomes an event. Returns
 * a masked copy, or NULL if the text needs none. */
static GString *hide_key(const char *text, size_t size)
{
	const char *key = settings.api_key;

	if (!key || strlen(key) < MIN_SECRET_KEY_LENGTH || !strstr(text, key))
		return NULL;

	GString *masked = g_string_new_len(text, (gssize)size);

	g_string_replace(masked, key, "********", 0);
	return masked;
}

static bool on_event(void *context, const char *data, size_t size, struct error *err)
{
	struct exchange *exchange = context;
	struct reply *reply = exchange->reply;
	auto_json json_object *event = NULL;

	exchange->has_events = true;
	reply->complete |= !strcmp(data, "[DONE]");
	if (reply->complete)
		return true;

	g_autoptr(GString) masked = hide_key(data, size);

	if (!json_parse(masked ? masked->str : data, masked ? masked->len : size, &event, err)) {
		reply->fault = FAULT_TRANSIENT;
		return fail_within(err, "The provider's stream is malformed. ");
	}
	return model_wire()->read_event(reply, event, err);
}

static bool on_data(void *context, const char *bytes, size_t size, struct error *err)
{
	struct exchange *exchange = context;
	const struct reply *reply = exchange->reply;

	if (!sse_parser_feed(&exchange->parser, bytes, size, err))
		return false;

	size_t reply_bytes = reply_size(reply);

	if (reply_bytes != exchange->size)
		exchange->grew_ms = clock_steady_ms();
	exchange->size = reply_bytes;
	if (reply->parts->len > REPLY_MAX_PARTS || reply_bytes > REPLY_MAX_BYTES) {
		exchange->reply->complete = false;
		return fail(err, ERR_TOO_LARGE, "A reply may have at most %d parts and %d MiB.",
			    REPLY_MAX_PARTS, REPLY_MAX_BYTES >> 20);
	}
	return true;
}

static int64_t silence_ms(void)
{
	return settings.limits.model_silence_seconds * 1000;
}

static int64_t on_lull(void *context)
{
	const struct exchange *exchange = context;

	if (exchange->observer)
		exchange->observer->on_progress(exchange->observer->context, exchange->reply);
	if (exchange->reply->complete)
		return exchange->grew_ms + CLOSING_TIMEOUT_MS;
	return MIN(clock_steady_ms() + silence_ms(),
		   exchange->grew_ms + SILENCES_WITHOUT_PROGRESS * silence_ms());
}

static bool post(const GString *body, struct exchange *exchange, struct wakeup *wakeup,
		 struct http_response *response, struct error *err)
{
	const struct wire *wire = model_wire();
	g_autofree char *url = g_strconcat(settings.base_url, wire->path, NULL);
	g_autofree char *key = g_strconcat(wire->key_header, settings.api_key, NULL);
	const char *headers[5] = { "Content-Type: application/json", "Accept: text/event-stream" };
	size_t count = 2;

	if (settings.api_key)
		headers[count++] = key;
	headers[count] = wire->version_header;
	exchange->grew_ms = clock_steady_ms();
	return http_post(&(struct http_request){ .url = url,
						 .bypass_proxy = settings.is_local,
						 .headers = headers,
						 .body = body,
						 .deadline_ms = exchange->grew_ms + silence_ms(),
						 .on_data = on_data,
						 .on_lull = on_lull,
						 .context = exchange },
			 wakeup, response, err);
}

static bool judge(const struct exchange *exchange, bool transferred,
		  const struct http_response *response, struct error *err)
{
	struct reply *reply = exchange->reply;
	g_autoptr(GString) masked = hide_key(response->body_start->str, response->body_start->len);
	const GString *body = masked ?: response->body_start;
	auto_json json_object *json = NULL;
	struct error unused;

	if (reply->complete || (transferred && reply->finish))
		return true;
	if (!exchange->has_events && body->len && !json_parse(body->str, body->len, &json, &unused))
		json = json_object_new_string(body->str);
	reply->retry_after_ms = response->retry_after_ms;
	if (response->status >= 300)
		return reply_fail(reply, response->status, json_get(json, "error") ?: json, err);
	if (json_get(json, "error"))
		return reply_fail(reply, 0, json_get(json, "error"), err);

	if (transferred || response->network_failed)
		reply->fault = FAULT_TRANSIENT;
	if (transferred)
		return fail(err, ERR_INTERNAL, "The provider's stream ended before the reply did.");
	return response->network_failed &&
	       fail_within(err, "The connection to the provider failed: ");
}

static void seal_thinking(struct reply *reply)
{
	for (unsigned i = 0; i < reply->parts->len; i++) {
		struct part *part = reply->parts->pdata[i];

		if (part->type == PART_THINKING && !part->opaque)
			part->opaque = model_wire()->seal_thinking(part);
	}
}

bool model_ask(const struct model_request *request, const struct model_observer *observer,
	       struct wakeup *wakeup, struct reply *reply, struct error *err)
{
	if (!settings.vendor)
		return fail(err, ERR_INVALID, "%s", settings.problem);

	g_autoptr(GString) body = g_string_new(NULL);
	g_autoptr(GString) body_start = g_string_new(NULL);
	struct http_response response = { .body_start = body_start };
	struct exchange exchange = { .reply = reply, .observer = observer };
	struct model_request resolved = *request;

	resolved.model = config_resolve_model(&settings, request->model);
	resolved.output_limit_key = settings.vendor->output_limit_key;
	model_wire()->write_request(body, &resolved);
	sse_parser_init(&exchange.parser, on_event, &exchange);

	bool transferred = post(body, &exchange, wakeup, &response, err);

	sse_parser_clear(&exchange.parser);
	if (!judge(&exchange, transferred, &response, err))
		return false;
	seal_thinking(reply);
	return true;
}
