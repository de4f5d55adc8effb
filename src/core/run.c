#include "core/run.h"

static const char *const kind_names[] = { "turn", "stop_sandbox", "purge_session", NULL };
static const char *const state_names[] = { "queued", "running",	  "waiting", "completed",
					   "failed", "cancelled", NULL };

#define TO(state) (1U << (state))

/* A state with no moves is final. */
static const unsigned moves[RUN_CANCELLED + 1] = {
	[RUN_QUEUED] = TO(RUN_QUEUED) | TO(RUN_RUNNING),
	[RUN_RUNNING] = TO(RUN_RUNNING) | TO(RUN_WAITING) | TO(RUN_COMPLETED) | TO(RUN_FAILED) |
			TO(RUN_CANCELLED),
	[RUN_WAITING] = TO(RUN_WAITING) | TO(RUN_QUEUED) | TO(RUN_CANCELLED),
};

bool run_create(struct thread *thread, enum run_kind kind, struct run *out, struct error *err)
{
	static const char sql[] = "INSERT INTO runs (thread_pk, kind, state, created_at)"
				  " VALUES (?1, ?2, 'queued', ?3)";

	if (!query_run(thread->db, sql, ARGS(thread->pk, kind_names[kind], thread->now_ms), err))
		return false;
	thread->wake_runner = true;
	if (out)
		*out = (struct run){ .pk = db_inserted_pk(thread->db), .kind = kind };
	return true;
}

#define SELECT_RUN "SELECT pk, kind, state, steps, span_id, interrupt_id, holds_input FROM runs"
#define SELECT_UNFINISHED SELECT_RUN " WHERE thread_pk = ?1 AND finished_at IS NULL"

static bool find(struct db *db, const char *sql, int64_t key, struct run *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(key), err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	*out = (struct run){ 0 };
	if (step == QUERY_ROW)
		*out = (struct run){
			.pk = column_int(stmt, 0),
			.kind = column_choice(stmt, 1, kind_names),
			.state = column_choice(stmt, 2, state_names),
			.steps = column_int(stmt, 3),
			.span_id = id_from(column_text(stmt, 4)),
			.interrupt_id = id_from(column_text(stmt, 5)),
			.holds_input = column_int(stmt, 6),
		};
	return true;
}

bool run_load(struct db *db, int64_t pk, struct run *out, struct error *err)
{
	return find(db, SELECT_RUN " WHERE pk = ?1", pk, out, err);
}

bool run_find_turn(const struct thread *thread, struct run *out, struct error *err)
{
	return find(thread->db, SELECT_UNFINISHED " AND kind = 'turn'", thread->pk, out, err);
}

bool run_find_next(struct db *db, int64_t thread_pk, struct run *out, struct error *err)
{
	return find(db, SELECT_UNFINISHED " AND state != 'waiting' ORDER BY pk", thread_pk, out,
		    err);
}

bool run_is_finished(struct db *db, int64_t pk, bool *out, struct error *err)
{
	static const char sql[] = "SELECT 1 FROM runs WHERE pk = ?1 AND finished_at IS NOT NULL";

	return query_exists(db, sql, ARGS(pk), out, err);
}

bool run_save(struct thread *thread, struct run *run, enum run_state state, struct error *err)
{
	static const char save[] =
		"UPDATE runs SET state = ?2, steps = ?3, span_id = nullif(?4, ''),"
		" interrupt_id = nullif(?5, ''), holds_input = ?6,"
		" started_at = ifnull(started_at, iif(?2 = 'running', ?7, NULL)) WHERE pk = ?1";
	static const char finish[] = "UPDATE runs SET finished_at = ?2 WHERE pk = ?1";

	if (!(moves[run->state] & TO(state)))
		return fail(err, ERR_INTERNAL, "A run cannot go from %s to %s.",
			    state_names[run->state], state_names[state]);
	run->state = state;
	thread->wake_runner |= state == RUN_QUEUED;
	if (!query_run(thread->db, save,
		       ARGS(run->pk, state_names[state], run->steps, run->span_id.text,
			    run->interrupt_id.text, run->holds_input, thread->now_ms),
		       err))
		return false;
	if (moves[state])
		return true;
	thread->wake_relay = true; /* a reply may be waiting for this */
	return query_run(thread->db, finish, ARGS(run->pk, thread->now_ms), err);
}

sqlite3_stmt *run_scan_due(struct db *db, struct error *err)
{
	static const char sql[] = "SELECT thread_pk, iif(interrupt_id IS NULL, 0, pk)"
				  " FROM runs INDEXED BY runs_open"
				  " WHERE finished_at IS NULL AND state != 'waiting'";

	return query_start(db, sql, NULL, err);
}
