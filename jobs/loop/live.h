/* live.h - passes a reply, or what a command prints, on to the relay as it comes. */
#pragma once

#include "base/id.h"
#include "jobs/model/reply.h"

struct live {
	int64_t session_pk;
	int64_t span_seq;
	/* Chosen ahead, since previews name the events that they will become. */
	struct id thinking_id, message_id;

	int64_t asked_ms, answering_ms; /* steady times: the second is 0 while it only thinks */
	bool thinking_sent;
	size_t sent_bytes;
};

/* A model_observer's on_progress, for a struct live. What cannot be sent now is sent next time. */
void live_on_progress(void *context, const struct reply *reply);

struct live_output {
	int64_t session_pk;
	int64_t after_seq;
	struct id tool_use_id;
	size_t offset;
};

/* A sandbox_observer's on_output, for a struct live_output. What cannot be sent now is dropped. */
void live_on_output(void *context, const char *bytes, size_t size);
