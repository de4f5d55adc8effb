#include "core/context.h"

bool context_load(struct db *db, int64_t thread_pk, struct context *out, struct error *err)
{
	static const char sql[] = "SELECT summarised_pk, summary, system, no_media_pk, no_opaque_pk"
				  " FROM context WHERE thread_pk = ?1 ORDER BY pk DESC";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(thread_pk), err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	*out = (struct context){ 0 };
	if (step == QUERY_ROW)
		*out = (struct context){ .summarised_pk = column_int(stmt, 0),
					 .summary = g_strdup(column_text(stmt, 1)),
					 .system = g_strdup(column_text(stmt, 2)),
					 .no_media_pk = column_int(stmt, 3),
					 .no_opaque_pk = column_int(stmt, 4) };
	return true;
}

bool context_save(struct thread *thread, const struct context *context, struct error *err)
{
	static const char sql[] =
		"INSERT INTO context (thread_pk, summarised_pk, summary, system,"
		" no_media_pk, no_opaque_pk, seq) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";

	return query_run(thread->db, sql,
			 ARGS(thread->pk, context->summarised_pk, context->summary, context->system,
			      context->no_media_pk, context->no_opaque_pk, thread->last_seq),
			 err);
}

void context_clear(struct context *context)
{
	g_free(context->summary);
	g_free(context->system);
	*context = (struct context){ 0 };
}
