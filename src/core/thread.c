#include "core/thread.h"

#include "base/clock.h"
#include "base/emit.h"
#include "core/change.h"
#include "core/notice.h"
#include "core/usage.h"

const char *const status_names[] = { "idle", "running", "rescheduling", "terminated", NULL };

#define FROM_THREAD " FROM thread t JOIN session s ON s.pk = t.session_pk"
#define FROM_THREAD_AND_AGENT FROM_THREAD " JOIN agent_version v ON v.pk = s.agent_version_pk"

#define SELECT_HANDLE                                                                              \
	"SELECT t.pk, s.pk, t.id, s.id, t.agent_name, t.status, t.updated_at,"                     \
	" (SELECT max(seq) FROM event WHERE session_pk = s.pk), s.project_id, s.agent_pk,"         \
	" s.budget_cents" FROM_THREAD

static bool open_row(struct db *db, sqlite3_stmt *stmt, const char *name, struct thread *out,
		     struct error *err)
{
	if (!query_find(stmt, "session", name, err))
		return false;
	*out = (struct thread){
		.db = db,
		.pk = column_int(stmt, 0),
		.session_pk = column_int(stmt, 1),
		.id = id_from(column_text(stmt, 2)),
		.session_id = id_from(column_text(stmt, 3)),
		.status = column_choice(stmt, 5, status_names),
		.status_since_ms = column_int(stmt, 6),
		.last_seq = column_int(stmt, 7),
		.project = column_int(stmt, 8),
		.agent_pk = column_int(stmt, 9),
		.budget_cents = column_int(stmt, 10),
		.now_ms = clock_wall_ms(),
	};
	g_strlcpy(out->agent_name, column_text(stmt, 4), sizeof(out->agent_name));
	return true;
}

bool thread_open(struct db *db, int64_t pk, struct thread *out, struct error *err)
{
	static const char sql[] = SELECT_HANDLE " WHERE t.pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(pk), err);

	return open_row(db, stmt, "of this thread", out, err);
}

bool thread_open_primary(struct db *db, int64_t project, const char *session_id, struct thread *out,
			 struct error *err)
{
	static const char sql[] = SELECT_HANDLE " WHERE s.id = ?2 AND s.project_id = ?1"
						" AND s.deleted_at IS NULL AND t.parent_pk IS NULL";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, session_id), err);

	return open_row(db, stmt, session_id, out, err);
}

bool thread_create_primary(struct db *db, int64_t session_pk, const char *agent_name,
			   int64_t now_ms, struct error *err)
{
	static const char sql[] = "INSERT INTO thread (session_pk, id, agent_name, created_at,"
				  " updated_at) VALUES (?1, ?2, ?3, ?4, ?4)";
	struct id id = id_generate("sthr");

	return query_run(db, sql, ARGS(session_pk, id.text, agent_name, now_ms), err);
}

bool thread_check_open(const struct thread *thread, struct error *err)
{
	return thread->status != STATUS_TERMINATED ||
	       fail_code(err, ERR_CONFLICT, "session_archived",
			 "The session %s is archived and takes nothing more.",
			 thread->session_id.text);
}

bool thread_log_change(struct thread *thread, const char *status, struct error *err)
{
	thread->logged_change = true;
	return change_append(thread->db, thread->project, "session", thread->session_id.text,
			     status, err);
}

void thread_announce(const struct thread *thread)
{
	if (thread->wake_runner)
		notice_runner(thread->pk, thread->interrupted_run_pk);
	if (thread->has_snapshot_due)
		notice_snapshot_due(thread->session_pk);
	if (thread->wake_relay)
		notice_appended(thread->session_pk);
	if (thread->logged_change)
		notice_changed(thread->project);
}

enum { PK, ID, SESSION_ID, AGENT, STATUS, CREATED_AT, UPDATED_AT, ARCHIVED_AT, USAGE };

#define SELECT_THREAD                                                                                 \
	"SELECT t.pk, t.id, s.id, json_remove(ifnull(s.agent_override, v.snapshot), '$.multiagent')," \
	" t.status, t.created_at, t.updated_at, t.archived_at, " THREAD_USAGE                         \
		FROM_THREAD_AND_AGENT

static void write_row(GString *out, sqlite3_stmt *row)
{
	struct usage usage = usage_from_row(row, USAGE);
	int64_t end_ms = column_int(row, ARCHIVED_AT) ?: clock_wall_ms();

	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "session_thread");
	emit_text(out, "session_id", column_text(row, SESSION_ID));
	emit_null(out, "parent_thread_id");
	emit_null(out, "workflow_run_id");
	emit_json(out, "agent", column_text(row, AGENT));
	emit_text(out, "status", column_text(row, STATUS));
	usage_write(out, &usage);
	usage_write_stats(out, &usage, end_ms - column_int(row, CREATED_AT));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_time(out, "archived_at", column_int(row, ARCHIVED_AT));
	emit_object_end(out);
}

const struct listing thread_listing = {
	LISTING_SQL(SELECT_THREAD " WHERE t.session_pk = :scope AND (:statuses IS NULL"
				  " OR t.status IN (SELECT value FROM json_each(:statuses)))",
		    "t.pk"),
	.locate = "SELECT pk FROM thread WHERE session_pk = ?1 AND id = ?2",
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

bool thread_write(const struct thread *thread, GString *out, struct error *err)
{
	static const char sql[] = SELECT_THREAD " WHERE t.pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(thread->db, sql, ARGS(thread->pk), err);

	if (!query_find(stmt, "thread", thread->id.text, err))
		return false;
	write_row(out, stmt);
	return true;
}

bool thread_load_agent(struct db *db, int64_t pk, json_object **out, struct error *err)
{
	static const char sql[] =
		"SELECT ifnull(s.agent_override, v.snapshot)" FROM_THREAD_AND_AGENT
		" WHERE t.pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(pk), err);

	if (!query_find(stmt, "thread", "of this run", err))
		return false;
	*out = json_parse_stored(column_text(stmt, 0));
	return true;
}
