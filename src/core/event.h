/*
 * event.h - a session's log, as clients see it.
 *
 * An event is stored as the very text that is sent, and numbered from 1 without gaps.
 */
#pragma once

#include "base/emit.h"
#include "core/thread.h"

struct event {
	struct id id;
	const char *type;
	GString *json; /* an open object: emit the event's own members, then append it */
};

/* `type` is static. An `id` of NULL makes a new one. */
struct event event_new(const char *type, const char *id);
void event_clear(struct event *event);
#define auto_event __attribute__((cleanup(event_clear)))

/* These three complete event->json. */
bool event_append(struct thread *thread, struct event *event, struct error *err);
/* For input that has to wait its turn: processed_at is null. */
bool event_enqueue(struct thread *thread, struct event *event, struct error *err);
/* For an echo of input that is not stored, or not yet. */
void event_finish_unstored(struct event *event, int64_t processed_at_ms);

/* Appends an event that has no members of its own. */
bool event_append_bare(struct thread *thread, const char *type, const char *id, struct error *err);
/* Writes `content`, as one text block. */
void event_write_text(GString *out, const char *text, size_t size);

/*
 * Takes the oldest queued event out of the queue and the listing, for the caller to append again
 * under its id. The caller owns *out, which is NULL if nothing is queued.
 */
bool event_dequeue(struct thread *thread, json_object **out, struct error *err);
bool event_any_queued(const struct thread *thread, bool *out, struct error *err);
/* The seq of an event, or 0 if the session has none with that id. */
bool event_find_seq(const struct thread *thread, const char *id, int64_t *out, struct error *err);
/* The seq of the span.model_request_start that has no end yet, or 0. */
bool event_find_open_span(struct db *db, int64_t session_pk, int64_t *out, struct error *err);
bool event_is_tool_use(const struct thread *thread, const char *id, bool *out, struct error *err);

extern const struct listing event_listing; /* within a session */

enum event_column { EVENT_SEQ, EVENT_ID, EVENT_BODY, EVENT_TYPE, EVENT_IS_QUEUED };
/* Every event above `seq`, in order, for streaming. For an auto_stmt variable. */
sqlite3_stmt *event_scan(struct db *db, int64_t session_pk, int64_t seq, struct error *err);
