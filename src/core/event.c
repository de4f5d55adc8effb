#include "core/event.h"

#include "core/content.h"

#define SELECT_EVENT "SELECT seq, id, body, type, processed_at IS NULL FROM event"

#define FROM_QUEUE " FROM event WHERE thread_pk = ?1 AND processed_at IS NULL AND NOT superseded"
#define SEQ_BY_ID "SELECT seq FROM event WHERE session_pk = ?1 AND id = ?2"

enum { MAX_QUEUED_EVENTS = 1000, MAX_QUEUED_MIB = 64 };

struct event event_new(const char *type, const char *id)
{
	struct event event = { id ? id_from(id) : id_generate("sevt"), type,
			       g_string_sized_new(255) };

	emit_object(event.json, NULL);
	emit_text(event.json, "id", event.id.text);
	emit_text(event.json, "type", type);
	return event;
}

void event_clear(struct event *event)
{
	if (event->json)
		g_string_free(g_steal_pointer(&event->json), true);
}

void event_finish_unstored(struct event *event, int64_t processed_at_ms)
{
	emit_time(event->json, "processed_at", processed_at_ms);
	emit_object_end(event->json);
}

static bool store(struct thread *thread, struct event *event, int64_t processed_at_ms,
		  struct error *err)
{
	static const char sql[] =
		"INSERT INTO event (session_pk, seq, thread_pk, id, type, processed_at, body)"
		" VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, 0), ?7)";
	int64_t seq = ++thread->last_seq;

	emit_int(event->json, "seq", seq);
	event_finish_unstored(event, processed_at_ms);
	thread->wake_relay = true;
	return query_run(thread->db, sql,
			 ARGS(thread->session_pk, seq, thread->pk, event->id.text, event->type,
			      processed_at_ms, event->json->str),
			 err);
}

bool event_append(struct thread *thread, struct event *event, struct error *err)
{
	return store(thread, event, thread->now_ms, err);
}

bool event_enqueue(struct thread *thread, struct event *event, struct error *err)
{
	/* The whole queue is taken in by one transaction, which has to stay short. */
	static const char sql[] =
		"SELECT count(*) >= ?2 OR total(length(CAST(body AS BLOB))) > ?3" FROM_QUEUE;
	int64_t full, room = ((int64_t)MAX_QUEUED_MIB << 20) - (int64_t)event->json->len;

	if (!query_integer(thread->db, sql, ARGS(thread->pk, MAX_QUEUED_EVENTS, room), &full, err))
		return false;
	if (full)
		return fail_code(
			err, ERR_CONFLICT, "queue_full",
			"A session can queue %d messages or %d MiB. Wait until it has read them.",
			MAX_QUEUED_EVENTS, MAX_QUEUED_MIB);
	return store(thread, event, 0, err);
}

bool event_append_bare(struct thread *thread, const char *type, const char *id, struct error *err)
{
	auto_event struct event event = event_new(type, id);

	return event_append(thread, &event, err);
}

void event_write_text(GString *out, const char *text, size_t size)
{
	emit_array(out, "content");
	content_write_text(out, text, size);
	emit_array_end(out);
}

bool event_dequeue(struct thread *thread, json_object **out, struct error *err)
{
	static const char oldest[] = "SELECT pk, body" FROM_QUEUE " ORDER BY pk";
	static const char supersede[] = "UPDATE event SET superseded = TRUE WHERE pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(thread->db, oldest, ARGS(thread->pk), err);
	enum query_step step = query_step(stmt, err);
	auto_json json_object *event = NULL;

	if (step == QUERY_FAILED)
		return false;
	if (step == QUERY_ROW) {
		int64_t pk = column_int(stmt, 0);

		event = json_parse_stored(column_text(stmt, 1));
		query_release(&stmt);
		if (!query_run(thread->db, supersede, ARGS(pk), err))
			return false;
	}
	*out = g_steal_pointer(&event);
	return true;
}

bool event_any_queued(const struct thread *thread, bool *out, struct error *err)
{
	return query_exists(thread->db, "SELECT 1" FROM_QUEUE, ARGS(thread->pk), out, err);
}

bool event_find_seq(const struct thread *thread, const char *id, int64_t *out, struct error *err)
{
	/* Of a message that was queued the first row: a repeat does less harm than a gap. */
	return query_integer(thread->db, SEQ_BY_ID " ORDER BY seq", ARGS(thread->session_pk, id),
			     out, err);
}

bool event_find_open_span(struct db *db, int64_t session_pk, int64_t *out, struct error *err)
{
	static const char sql[] =
		"SELECT iif(type = 'span.model_request_start', seq, 0) FROM event"
		" WHERE session_pk = ?1 AND type GLOB 'span.model_request_*' ORDER BY seq DESC";

	return query_integer(db, sql, ARGS(session_pk), out, err);
}

bool event_is_tool_use(const struct thread *thread, const char *id, bool *out, struct error *err)
{
	static const char sql[] = "SELECT 1 FROM event WHERE session_pk = ?1 AND id = ?2"
				  " AND type GLOB 'agent.*tool_use' ORDER BY seq DESC";

	return query_exists(thread->db, sql, ARGS(thread->session_pk, id), out, err);
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_json(out, NULL, column_text(row, EVENT_BODY));
}

const struct listing event_listing = {
	LISTING_SQL(SELECT_EVENT
		    " WHERE session_pk = :scope AND NOT superseded"
		    " AND ifnull(processed_at, :to) BETWEEN :from AND :to"
		    " AND (:types IS NULL OR type IN (SELECT value FROM json_each(:types)))",
		    "seq"),
	.locate = SEQ_BY_ID " ORDER BY seq DESC",
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

sqlite3_stmt *event_scan(struct db *db, int64_t session_pk, int64_t seq, struct error *err)
{
	static const char sql[] = SELECT_EVENT " WHERE session_pk = ?1 AND seq > ?2 ORDER BY seq";

	return query_start(db, sql, ARGS(session_pk, seq), err);
}
