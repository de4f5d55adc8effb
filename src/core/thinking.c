#include "core/thinking.h"

#include "base/emit.h"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_json(out, NULL, column_text(row, 2));
}

const struct listing thinking_listing = {
	LISTING_SQL("SELECT pk, id, body FROM thinking WHERE session_pk = :scope", "pk"),
	.locate = "SELECT pk FROM thinking WHERE session_pk = ?1 AND id = ?2",
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

bool thinking_append(struct thread *thread, const char *event_id, const GString *text,
		     int64_t duration_ms, struct error *err)
{
	static const char sql[] =
		"INSERT INTO thinking (session_pk, seq, id, body) VALUES (?1, ?2, ?3, ?4)";
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, "id", event_id);
	emit_text(body, "type", "thinking");
	emit_text_len(body, "text", text->str, text->len);
	emit_int(body, "duration_ms", duration_ms);
	emit_object_end(body);
	return query_run(thread->db, sql,
			 ARGS(thread->session_pk, thread->last_seq, event_id, body->str), err);
}
