/* stream.h - the events of one of the server's streams, one at a time. */
#pragma once

#include "base/json.h"
#include "base/sse.h"
#include "cli/transfer.h"

/* Starts zeroed, and must not move while it is open. */
struct stream {
	struct transfer *transfer;
	struct sse_parser parser;
	GQueue events;
};

/* Returns once the server has accepted the request. */
bool stream_open(struct stream *stream, const char *path, struct error *err);
/* The caller owns *event, which is NULL at the end. It may be called again after a Ctrl-C. */
bool stream_next(struct stream *stream, json_object **event, struct error *err);
void stream_close(struct stream *stream);
#define auto_stream __attribute__((cleanup(stream_close)))
