#include "jobs/model/model.h"

#include <string.h>

#include "base/sse.h"
#include "core/config.h"
#include "core/stack.h"
#include "jobs/net/http.h"

/* Shorter ones are placeholders, which could well be words in a message. */
enum { MIN_SECRET_KEY_LENGTH = 12 };

static struct config config;

struct exchange {
	struct sse_parser parser;
	struct reply *reply;
	const struct model_observer *observer;
};

void model_init(void)
{
	struct error err;

	if (!config_load(&config, stack.workspace.paths.config, &err))
		config.problem = g_strdup(err.message);
}

const struct wire *model_wire(void)
{
	return config.vendor && config.vendor->wire == WIRE_ANTHROPIC ? &anthropic_wire
								      : &chat_completions_wire;
}

static bool on_event(void *context, const char *data, size_t size, struct error *err)
{
	struct reply *reply = context;
	auto_json json_object *event = NULL;

	if (!strcmp(data, "[DONE]")) {
		reply->complete = true;
		return true;
	}
	if (!json_parse(data, size, &event, err)) {
		reply->fault = FAULT_TRANSIENT;
		return fail_within(err, "The provider's stream is malformed. ");
	}
	if (!model_wire()->read_event(reply, event, err))
		return false;
	if (reply->parts->len > REPLY_MAX_PARTS || reply->size_bytes > REPLY_MAX_BYTES)
		return fail(err, ERR_TOO_LARGE, "A reply may have at most %d parts and %d MiB.",
			    REPLY_MAX_PARTS, REPLY_MAX_BYTES >> 20);
	return true;
}

static bool on_data(void *context, const char *bytes, size_t size, struct error *err)
{
	struct exchange *exchange = context;

	return sse_parser_feed(&exchange->parser, bytes, size, err);
}

static void on_lull(void *context)
{
	const struct exchange *exchange = context;

	exchange->observer->on_progress(exchange->observer->context, exchange->reply);
}

static bool post(const GString *body, struct exchange *exchange, struct wakeup *wakeup,
		 struct http_response *response, struct error *err)
{
	const struct wire *wire = model_wire();
	g_autofree char *url = g_strconcat(config.base_url, wire->path, NULL);
	g_autofree char *key = g_strconcat(wire->key_header, config.api_key, NULL);
	const char *headers[5] = { "Content-Type: application/json", "Accept: text/event-stream" };
	size_t count = 2;

	if (config.api_key)
		headers[count++] = key;
	headers[count] = wire->version_header;
	return http_post(&(struct http_request){ url, headers, body, on_data, on_lull, exchange },
			 wakeup, response, err);
}

/* Some providers quote the key that they refuse, and the message is about to become an event. */
static void hide_key(GString *text)
{
	if (config.api_key && strlen(config.api_key) >= MIN_SECRET_KEY_LENGTH)
		g_string_replace(text, config.api_key, "********", 0);
}

static bool fail_with_body(struct reply *reply, const struct http_response *response,
			   struct error *err)
{
	GString *body = response->error_body;
	auto_json json_object *json = NULL;

	hide_key(body);
	if (!json_parse(body->str, body->len, &json, err) && body->len)
		json = json_object_new_string(body->str);
	reply->retry_after_ms = response->retry_after_ms;
	return reply_fail(reply, response->status, json_get(json, "error") ?: json, err);
}

static bool judge(struct reply *reply, bool transferred, const struct http_response *response,
		  struct error *err)
{
	if (response->status >= 300)
		return fail_with_body(reply, response, err);
	if (reply->complete || (transferred && reply->finish))
		return true;
	if (transferred || response->network_failed)
		reply->fault = FAULT_TRANSIENT;
	if (transferred)
		return fail(err, ERR_INTERNAL, "The provider's stream ended before the reply did.");
	if (response->network_failed)
		return fail_within(err, "The connection to the provider failed: ");

	g_autoptr(GString) message = g_string_new(err->message);

	hide_key(message);
	return fail(err, ERR_INTERNAL, "%s", message->str);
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
	if (!config.vendor)
		return fail(err, ERR_INVALID, "%s", config.problem);

	g_autoptr(GString) body = g_string_new(NULL);
	g_autoptr(GString) error_body = g_string_new(NULL);
	struct http_response response = { .error_body = error_body };
	struct exchange exchange = { .reply = reply, .observer = observer };
	struct model_request resolved = *request;

	resolved.model = config_resolve_model(&config, request->model);
	model_wire()->write_request(body, &resolved);
	sse_parser_init(&exchange.parser, on_event, reply);

	bool transferred = post(body, &exchange, wakeup, &response, err);

	sse_parser_clear(&exchange.parser);
	if (!judge(reply, transferred, &response, err))
		return false;
	seal_thinking(reply);
	return true;
}
