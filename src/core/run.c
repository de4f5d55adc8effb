#include "core/run.h"

#include "core/activity.h"

const char *const run_kind_names[] = { "turn", "stop_sandbox", "purge_session", "fork", NULL };
const char *const run_state_names[] = { "queued", "running",   "waiting",   "completed",
					"failed", "cancelled", "timed_out", NULL };

#define TO(state) (1U << (state))

/* A state with no moves is final. */
static const unsigned moves[RUN_TIMED_OUT + 1] = {
	[RUN_QUEUED] = TO(RUN_QUEUED), /* and to running, by run_claim() */
	[RUN_RUNNING] = TO(RUN_RUNNING) | TO(RUN_QUEUED) | TO(RUN_WAITING) | TO(RUN_COMPLETED) |
			TO(RUN_FAILED) | TO(RUN_CANCELLED) | TO(RUN_TIMED_OUT),
	[RUN_WAITING] = TO(RUN_WAITING) | TO(RUN_QUEUED) | TO(RUN_CANCELLED),
};

bool run_create(struct thread *thread, enum run_kind kind, struct run *out, struct error *err)
{
	static const char sql[] =
		"INSERT INTO runs (thread_pk, id, kind, state, created_at, updated_at, api_key_pk)"
		" VALUES (?1, ?2, ?3, 'queued', ?4, ?4, ?5)";
	struct id id = id_generate("run");

	if (!query_run(thread->db, sql,
		       ARGS(thread->pk, id.text, run_kind_names[kind], thread->now_ms,
			    thread->api_key_pk),
		       err))
		return false;
	thread->wake_runner = true;
	if (out)
		*out = (struct run){ .pk = db_inserted_pk(thread->db), .id = id, .kind = kind };
	return true;
}

#define SELECT_RUN                                                                                 \
	"SELECT pk, kind, state, steps, span_id, interrupt_id, holds_input, active_ms,"            \
	" api_key_pk, resume_at, uncounted_steps, retry_at, id, used_sandbox FROM runs"
#define IS_DUE "(state != 'waiting' OR resume_at <= unixepoch() * 1000)"
#define NEEDS_SLOT "(kind = 'turn' AND interrupt_id IS NULL)"
#define UNFINISHED " WHERE thread_pk = ?1 AND finished_at IS NULL"
#define SELECT_UNFINISHED SELECT_RUN " INDEXED BY runs_open" UNFINISHED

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
			.id = id_from(column_text(stmt, 12)),
			.kind = column_choice(stmt, 1, run_kind_names),
			.state = column_choice(stmt, 2, run_state_names),
			.steps = column_int(stmt, 3),
			.span_id = id_from(column_text(stmt, 4)),
			.interrupt_id = id_from(column_text(stmt, 5)),
			.used_sandbox = column_int(stmt, 13),
			.holds_input = column_int(stmt, 6),
			.active_ms = column_int(stmt, 7),
			.api_key_pk = column_int(stmt, 8),
			.resume_at_ms = column_int(stmt, 9),
			.uncounted_steps = column_int(stmt, 10),
			.retry_at_ms = column_int(stmt, 11),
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

bool run_find_next(struct db *db, int64_t thread_pk, struct due_run *out, struct error *err)
{
	static const char sql[] =
		"SELECT pk, kind, api_key_pk, (SELECT s.agent_pk FROM thread t CROSS JOIN session s"
		" ON s.pk = t.session_pk WHERE t.pk = ?1), " NEEDS_SLOT ", state = 'running'"
		" FROM runs INDEXED BY runs_open" UNFINISHED " AND " IS_DUE " ORDER BY pk";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(thread_pk), err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	*out = (struct due_run){ 0 };
	if (step == QUERY_ROW)
		*out = (struct due_run){ .pk = column_int(stmt, 0),
					 .kind = column_choice(stmt, 1, run_kind_names),
					 .api_key_pk = column_int(stmt, 2),
					 .agent_pk = column_int(stmt, 3),
					 .needs_slot = column_int(stmt, 4),
					 .was_running = column_int(stmt, 5) };
	return true;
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
		" interrupt_id = nullif(?5, ''), holds_input = ?6, uncounted_steps = ?9, retry_at = ?10,"
		" used_sandbox = ?11,"
		" queued_ms = queued_ms + (state = 'queued') * max(?7 - updated_at, 0),"
		" active_ms = active_ms + (state = 'running') * max(?7 - updated_at, 0),"
		" waiting_ms = waiting_ms + (state = 'waiting') * max(?7 - updated_at, 0),"
		" resume_at = iif(?2 = 'waiting', nullif(?8, 0), NULL), updated_at = ?7 WHERE pk = ?1";
	static const char finish[] = "UPDATE runs SET finished_at = ?2, end_seq = ?3 WHERE pk = ?1";

	if (!(moves[run->state] & TO(state)))
		return fail(err, ERR_INTERNAL, "A run cannot go from %s to %s.",
			    run_state_names[run->state], run_state_names[state]);
	run->state = state;
	thread->wake_runner |= state == RUN_QUEUED;
	if (!query_run(thread->db, save,
		       ARGS(run->pk, run_state_names[state], run->steps, run->span_id.text,
			    run->interrupt_id.text, run->holds_input, thread->now_ms,
			    run->resume_at_ms, run->uncounted_steps, run->retry_at_ms,
			    run->used_sandbox),
		       err))
		return false;
	if (!run_has_ended(run))
		return true;
	thread->wake_relay = true; /* a reply may be waiting for this */
	return query_run(thread->db, finish, ARGS(run->pk, thread->now_ms, thread->last_seq),
			 err) &&
	       (run->kind != RUN_TURN ||
		activity_add_turn(thread->db, thread->project, run->pk, err));
}

bool run_claim(struct thread *thread, struct run *run, int64_t *stalls, struct error *err)
{
	/* The time that no runner was there counts as time in the queue. */
	static const char claim[] =
		"UPDATE runs SET attempts = attempts + (state = 'running' OR started_at IS NULL),"
		" stalls = stalls + (state = 'running'), "
		" queued_ms = queued_ms + (state != 'waiting') * max(?2 - updated_at, 0),"
		" waiting_ms = waiting_ms + (state = 'waiting') * max(?2 - updated_at, 0),"
		" state = 'running', started_at = ifnull(started_at, ?2), updated_at = ?2 WHERE pk = ?1";

	run->state = RUN_RUNNING;
	run->resume_at_ms = 0;
	return query_run(thread->db, claim, ARGS(run->pk, thread->now_ms), err) &&
	       query_integer(thread->db, "SELECT stalls FROM runs WHERE pk = ?1", ARGS(run->pk),
			     stalls, err);
}

bool run_add_progress(struct thread *thread, const struct run *run,
		      const struct run_progress *progress, struct error *err)
{
	static const char sql[] =
		"UPDATE runs SET model_ms = model_ms + ?2, tool_ms = tool_ms + ?3,"
		" failed_steps = failed_steps + ?4, stalls = 0 WHERE pk = ?1";

	return query_run(
		thread->db, sql,
		ARGS(run->pk, progress->model_ms, progress->tool_ms, progress->request_failed),
		err);
}

bool run_add_usage(struct thread *thread, const struct run *run, const struct usage *usage,
		   struct error *err)
{
	static const char sql[] =
		"UPDATE runs SET input_tokens = input_tokens + ?2,"
		" output_tokens = output_tokens + ?3, nano_usd = nano_usd + ?4 WHERE pk = ?1";

	return query_run(
		thread->db, sql,
		ARGS(run->pk, usage_prompt_tokens(usage), usage->output_tokens, usage->nano_usd),
		err);
}

bool run_set_error(struct thread *thread, const struct run *run, const char *type,
		   struct error *err)
{
	return query_run(thread->db, "UPDATE runs SET error = ?2 WHERE pk = ?1",
			 ARGS(run->pk, type), err);
}

#define WAKE                                                                                       \
	"UPDATE runs INDEXED BY runs_open SET resume_at = 1 WHERE finished_at IS NULL AND resume_at"

bool run_wake_if_paused(struct thread *thread, struct error *err)
{
	thread->wake_runner = true;
	return query_run(thread->db, WAKE " AND thread_pk = ?1", ARGS(thread->pk), err);
}

bool run_wake_paused(struct db *db, struct error *err)
{
	return query_run(db, WAKE, NULL, err);
}

bool run_note_call(struct thread *thread, uint32_t fingerprint, struct error *err)
{
	static const char sql[] =
		"UPDATE runs INDEXED BY runs_open SET round = ifnull(round, 0) + ?2" UNFINISHED;

	return query_run(thread->db, sql, ARGS(thread->pk, (int64_t)fingerprint), err);
}

bool run_end_round(struct thread *thread, const struct run *run, int64_t *repeats,
		   struct error *err)
{
	static const char end[] =
		"UPDATE runs SET repeats = iif(round = last_round, repeats + 1, 1),"
		" last_round = round, round = NULL WHERE pk = ?1 AND round IS NOT NULL";

	return query_run(thread->db, end, ARGS(run->pk), err) &&
	       query_integer(thread->db, "SELECT repeats * changes() FROM runs WHERE pk = ?1",
			     ARGS(run->pk), repeats, err);
}

sqlite3_stmt *run_scan_due(struct db *db, struct error *err)
{
	static const char sql[] = "SELECT thread_pk, iif(interrupt_id IS NULL, 0, pk), " NEEDS_SLOT
				  " FROM runs INDEXED BY runs_open"
				  " WHERE finished_at IS NULL AND " IS_DUE " ORDER BY pk";

	return query_start(db, sql, NULL, err);
}
