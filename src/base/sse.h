/*
 * sse.h - reads a text/event-stream that arrives in pieces cut anywhere.
 *
 * Every stream we read names an event's type inside its data, so only the data is reported.
 */
#pragma once

#include "base/error.h"

enum { SSE_MAX_EVENT_BYTES = 32 << 20 };

/* `data` is NUL-terminated and lasts for the call. Returning false stops the feed. */
typedef bool sse_handler(void *context, const char *data, size_t size, struct error *err);

struct sse_parser {
	sse_handler *on_event;
	void *context;
	GString *line; /* the start of a line whose end has not come */
	GString *data;
	bool after_cr;
};

void sse_parser_init(struct sse_parser *parser, sse_handler *on_event, void *context);
void sse_parser_clear(struct sse_parser *parser);
bool sse_parser_feed(struct sse_parser *parser, const char *bytes, size_t size, struct error *err);
