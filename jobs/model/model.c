#include "jobs/model/model.h"

#include <string.h>

#include "base/clock.h"
#include "base/sse.h"
#include "jobs/model/endpoint.h"

enum {
	/* A model may think for long while its provider sends only pings, but not for ever. */
	SILENCES_WITHOUT_PROGRESS = 6,
	/* For the end of the response after the end of the reply, which keeps the connection. */
	CLOSING_TIMEOUT_MS = 500,
};

struct exchange {
	const struct model_request *request;
	const struct connection *connection;
	const struct wire *wire;
	struct sse_parser parser;
	struct reply *reply;
	const struct model_observer *observer;
	bool has_events;
	size_t size; /* of the reply, when it last grew */
	int64_t grew_ms;
};

const struct wire *model_wire(const struct target *target)
{
	return wire_of(&target->connection);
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
	if (!endpoint_parse(exchange->connection, data, size, &event, err)) {
		reply->fault = FAULT_TRANSIENT;
		return fail_within(err, "The provider's stream is malformed. ");
	}
	return exchange->wire->read_event(reply, event, err);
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

static int64_t silence_ms(const struct exchange *exchange)
{
	return exchange->request->silence_seconds * 1000;
}

static int64_t on_lull(void *context)
{
	const struct exchange *exchange = context;

	if (exchange->observer)
		exchange->observer->on_progress(exchange->observer->context, exchange->reply);
	if (exchange->reply->complete)
		return exchange->grew_ms + CLOSING_TIMEOUT_MS;
	return MIN(clock_steady_ms() + silence_ms(exchange),
		   exchange->grew_ms + SILENCES_WITHOUT_PROGRESS * silence_ms(exchange));
}

static bool post(const GString *body, struct exchange *exchange, struct wakeup *wakeup,
		 struct http_response *response, struct error *err)
{
	exchange->grew_ms = clock_steady_ms();

	struct http_request request = { .body = body,
					.deadline_ms = exchange->grew_ms + silence_ms(exchange),
					.on_data = on_data,
					.on_lull = on_lull,
					.context = exchange };

	return endpoint_send(exchange->connection, exchange->wire->path, request, wakeup, response,
			     err);
}

static bool judge(const struct exchange *exchange, bool transferred,
		  const struct http_response *response, struct error *err)
{
	struct reply *reply = exchange->reply;
	auto_json json_object *json = NULL;

	if (reply->complete || (transferred && reply->finish))
		return true;
	if (!exchange->has_events)
		json = endpoint_parse_failure(exchange->connection, response->body_start);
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

static void seal_thinking(const struct wire *wire, struct reply *reply)
{
	for (unsigned i = 0; i < reply->parts->len; i++) {
		struct part *part = reply->parts->pdata[i];

		if (part->type == PART_THINKING && !part->opaque)
			part->opaque = wire->seal_thinking(part);
	}
}

bool model_ask(const struct model_request *request, const struct model_observer *observer,
	       struct wakeup *wakeup, struct reply *reply, struct error *err)
{
	const struct target *target = request->target;

	if (target->problem) {
		reply->fault = FAULT_PERMANENT;
		return fail(err, ERR_INVALID, "%s", target->problem);
	}

	g_autoptr(GString) body = g_string_new(NULL);
	g_autoptr(GString) body_start = g_string_new(NULL);
	struct http_response response = { .body_start = body_start };
	struct exchange exchange = { request, &target->connection, model_wire(target),
				     .reply = reply, .observer = observer };

	exchange.wire->write_request(body, request);
	sse_parser_init(&exchange.parser, on_event, &exchange);

	bool transferred = post(body, &exchange, wakeup, &response, err);

	sse_parser_clear(&exchange.parser);
	reply->status = response.status;
	reply->was_cancelled = wakeup->cancelled;
	if (!judge(&exchange, transferred, &response, err))
		return endpoint_mask_error(&target->connection, err);
	seal_thinking(exchange.wire, reply);
	return true;
}
