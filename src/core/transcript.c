#include "core/transcript.h"

#include "base/emit.h"
#include "core/attachment.h"

bool transcript_append(struct thread *thread, const char *entry, struct error *err)
{
	static const char sql[] =
		"INSERT INTO transcript (thread_pk, seq, entry) VALUES (?1, ?2, ?3)";

	return query_run(thread->db, sql, ARGS(thread->pk, thread->last_seq, entry), err);
}

bool transcript_append_message(struct thread *thread, const char *role, json_object *content,
			       struct error *err)
{
	g_autoptr(GString) entry = g_string_new(NULL);

	emit_object(entry, NULL);
	emit_text(entry, "role", role);
	emit_array(entry, "content");
	if (!attachment_write_blocks(thread, content, entry, err))
		return false;
	emit_array_end(entry);
	emit_object_end(entry);
	return transcript_append(thread, entry->str, err);
}

bool transcript_ends_with_reply(const struct thread *thread, bool *out, struct error *err)
{
	static const char sql[] =
		"SELECT 1 FROM (SELECT entry ->> 'role' AS role FROM transcript WHERE thread_pk = ?1"
		" AND role != 'system' ORDER BY pk DESC LIMIT 1) WHERE role = 'assistant'";

	return query_exists(thread->db, sql, ARGS(thread->pk), out, err);
}

sqlite3_stmt *transcript_scan(struct db *db, int64_t thread_pk, int64_t after, struct error *err)
{
	static const char sql[] =
		"SELECT pk, entry FROM transcript WHERE thread_pk = ?1 AND pk > ?2 ORDER BY pk";

	return query_start(db, sql, ARGS(thread_pk, after), err);
}
