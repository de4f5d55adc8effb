/* live.h - passes a reply on to the relay while the model is still writing it. */
#pragma once

#include "base/id.h"
#include "jobs/model/reply.h"

struct live {
	int64_t session_pk;
	int64_t span_seq;
	/* Chosen ahead, since previews name the events that they will become. */
	struct id thinking_id, message_id;

	bool thinking_sent;
	size_t sent_bytes;
};

/* A model_observer's on_progress, for a struct live. What cannot be sent now is sent next time. */
void live_on_progress(void *context, const struct reply *reply);
