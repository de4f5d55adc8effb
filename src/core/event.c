#include "core/event.h"

#define SELECT_EVENT "SELECT seq, id, body, type FROM event"

static const char locate_sql[] =
	"SELECT seq FROM event WHERE session_pk = ?1 AND id = ?2 ORDER BY seq DESC";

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
	emit_object(out, NULL);
	emit_text(out, "type", "text");
	emit_text_len(out, "text", text, size);
	emit_object_end(out);
	emit_array_end(out);
}

#define FROM_QUEUE " FROM event WHERE thread_pk = ?1 AND processed_at IS NULL AND NOT superseded"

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
	return query_integer(thread->db, locate_sql, ARGS(thread->session_pk, id), out, err);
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
	.locate = locate_sql,
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

sqlite3_stmt *event_scan(struct db *db, int64_t session_pk, int64_t seq, struct error *err)
{
	static const char sql[] = SELECT_EVENT " WHERE session_pk = ?1 AND seq > ?2 ORDER BY seq";

	return query_start(db, sql, ARGS(session_pk, seq), err);
}
