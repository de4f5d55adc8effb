/* batch.h - a bounded stretch of a log, read and framed once for every subscriber. */
#pragma once

#include "base/id.h"
#include "base/json.h"
#include "store/db.h"

/* What an event means for the stream that carries it. */
enum cue {
	CUE_NONE,
	CUE_SPAN_START,
	CUE_THINKING,
	CUE_MESSAGE,
	CUE_SPAN_END,
	CUE_RESULT,
	CUE_IDLE,
	CUE_FINAL
};

struct batch_entry {
	int64_t seq;
	enum cue cue;
	bool is_queued;
	struct id id;
	size_t frame_start, body_start, frame_end; /* within the batch's frames */
	json_object *parsed;			   /* once someone has needed it */
};

struct batch {
	int64_t after_seq; /* -1 before it is read */
	GString *frames;
	GArray *entries;
	bool more; /* the log goes on after it */
};

void batch_init(struct batch *batch);
void batch_clear(struct batch *batch);
/* Reads the events after `seq`, unless the batch holds just those already. */
bool batch_read(struct batch *batch, struct db *db, int64_t log, int64_t seq, struct error *err);
/* The text of an agent.message, as a JSON string that the batch owns. */
json_object *batch_message_text(const struct batch *batch, struct batch_entry *entry);
/* Whether that is why a session.status_idle came. */
bool batch_requires_action(const struct batch *batch, struct batch_entry *entry);
/* Whether it holds an event of that kind after `seq`. */
bool batch_has(const struct batch *batch, enum cue cue, int64_t seq);
