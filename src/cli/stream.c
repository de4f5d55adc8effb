#include "cli/stream.h"

static bool on_event(void *context, const char *data, size_t size, struct error *err)
{
	struct stream *stream = context;
	json_object *event = json_parse_stored(data);

	if (event)
		g_queue_push_tail(&stream->events, event);
	return true;
}

bool stream_open(struct stream *stream, const char *path, struct error *err)
{
	auto_transfer struct transfer *transfer = NULL;

	stream_close(stream);
	if (!transfer_start("GET", path, NULL, &transfer, err))
		return false;
	while (transfer->status != 200) {
		if (!transfer_advance(transfer, err))
			return false;
		if (transfer->is_over)
			break;
	}
	stream->transfer = g_steal_pointer(&transfer);
	sse_parser_init(&stream->parser, on_event, stream);
	return true;
}

bool stream_next(struct stream *stream, json_object **event, struct error *err)
{
	GString *received = stream->transfer->received;

	for (;;) {
		bool ok = sse_parser_feed(&stream->parser, received->str, received->len, err);

		g_string_truncate(received, 0);
		if (!ok)
			return false;
		if (stream->events.length || stream->transfer->is_over)
			break;
		if (!transfer_advance(stream->transfer, err))
			return false;
	}
	*event = g_queue_pop_head(&stream->events);
	return true;
}

void stream_close(struct stream *stream)
{
	if (!stream->transfer)
		return;
	transfer_free(g_steal_pointer(&stream->transfer));
	sse_parser_clear(&stream->parser);
	while (stream->events.length)
		json_object_put(g_queue_pop_head(&stream->events));
}
