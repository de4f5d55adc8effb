#include "core/run_control.h"

#include "base/clock.h"
#include "core/event.h"
#include "core/input.h"
#include "core/transcript.h"

bool run_control_census(struct db *db, struct run_census *out, struct error *err)
{
	static const char sql[] = "SELECT state, count(*), min(updated_at) FROM runs"
				  " INDEXED BY runs_open WHERE finished_at IS NULL GROUP BY state";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, NULL, err);
	struct run_census census = { 0 };
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		enum run_state state = column_choice(stmt, 0, run_state_names);

		census.counts[state] = column_int(stmt, 1);
		if (state == RUN_QUEUED)
			census.oldest_queued_ms = MAX(clock_wall_ms() - column_int(stmt, 2), 0);
	}
	if (step == QUERY_FAILED)
		return false;
	*out = census;
	return true;
}

bool run_control_is_drained(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, "SELECT 1 FROM runner WHERE is_drained", NULL, out, err);
}

bool run_control_set_drained(struct db *db, bool is_drained, struct error *err)
{
	return query_run(db, "UPDATE runner SET is_drained = ?1", ARGS(is_drained), err);
}

bool run_control_open(struct db *db, int64_t project, const char *id, struct thread *thread,
		      struct run *run, struct error *err)
{
	static const char sql[] =
		"SELECT r.pk, r.thread_pk FROM runs r CROSS JOIN thread t ON t.pk = r.thread_pk"
		" CROSS JOIN session s ON s.pk = t.session_pk WHERE s.project_id = ?1 AND r.id = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, id), err);

	return query_find(stmt, "run", id, err) && run_load(db, column_int(stmt, 0), run, err) &&
	       thread_open(db, column_int(stmt, 1), thread, err);
}

bool run_control_cancel(struct thread *thread, const struct run *run, struct error *err)
{
	if (run_has_ended(run))
		return fail_code(err, ERR_CONFLICT, "run_finished",
				 "The run has finished: it is %s.", run_state_names[run->state]);
	if (run->kind != RUN_TURN)
		return fail_code(err, ERR_CONFLICT, "run_not_cancellable",
				 "Only a turn can be cancelled, and this run is none.");
	return input_halt(thread, err);
}

static bool refuse_retry(const char *reason, struct error *err)
{
	return fail_code(err, ERR_CONFLICT, "run_not_retryable", "The run cannot be retried: %s.",
			 reason);
}

/* Stopping a sandbox changes nothing that a retry depends on. */
static bool check_is_latest(const struct thread *thread, const struct run *run, struct error *err)
{
	static const char sql[] =
		"SELECT 1 FROM runs WHERE thread_pk = ?1 AND pk > ?2 AND kind != 'stop_sandbox'";
	bool is_superseded;

	if (!query_exists(thread->db, sql, ARGS(thread->pk, run->pk), &is_superseded, err))
		return false;
	return !is_superseded || refuse_retry("its session has had another since", err);
}

static bool retry_turn(struct thread *thread, struct run *out, struct error *err)
{
	bool has_input, is_answered;

	if (thread->status == STATUS_TERMINATED)
		return refuse_retry("its session is archived", err);
	if (!event_any_queued(thread, &has_input, err) ||
	    !transcript_ends_with_reply(thread, &is_answered, err))
		return false;
	if (is_answered && !has_input)
		return refuse_retry("the model has had the last word, so send it a message", err);
	return input_start_turn(thread, err) && run_find_turn(thread, out, err);
}

bool run_control_retry(struct thread *thread, const struct run *run, struct run *out,
		       struct error *err)
{
	if (!run_has_ended(run))
		return refuse_retry("it has not finished", err);
	if (run->state == RUN_COMPLETED)
		return refuse_retry("it was completed", err);
	if (run->kind == RUN_FORK)
		return refuse_retry("fork the session anew", err);
	if (!check_is_latest(thread, run, err))
		return false;
	return run->kind == RUN_TURN ? retry_turn(thread, out, err)
				     : run_create(thread, run->kind, out, err);
}
