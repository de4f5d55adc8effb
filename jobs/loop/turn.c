#include "jobs/loop/turn.h"

#include "base/clock.h"
#include "jobs/loop/ask.h"
#include "jobs/loop/chain.h"
#include "jobs/loop/live.h"
#include "jobs/sandbox/fleet.h"

/* A turn that is found half done this often without getting further is what kills the runner. */
enum { MAX_STALLS = 50 };

/* For a turn that is new, has been waiting, or was left by another runner. */
static bool record_claim(struct turn *turn, struct ledger *ledger, const void *none,
			 struct plan *next, struct error *err)
{
	int64_t stalls;

	turn->session_pk = ledger->thread.session_pk;
	turn->session_id = ledger->thread.session_id;
	turn->workbench.session_pk = turn->session_pk;
	turn->workbench.session_id = turn->session_id;
	turn->job->wakeup->deadline_ms =
		clock_steady_ms() + turn->limits.turn_seconds * 1000 - ledger->run.active_ms;
	if (!plan_take_up(ledger, &stalls, err))
		return false;
	if (stalls >= MAX_STALLS)
		return plan_give_up(ledger, "unknown_error",
				    "The server keeps failing in this turn.", next, err);
	if (plan_resume_wait(ledger, next))
		return run_save(&ledger->thread, &ledger->run, RUN_RUNNING, err);
	return step_plan(turn, ledger, NULL, next, err);
}

static bool record_results(struct turn *turn, struct ledger *ledger, const void *outcome,
			   struct plan *next, struct error *err)
{
	const GArray *results = outcome;

	for (unsigned i = 0; i < results->len; i++) {
		const struct tool_result *result = &g_array_index(results, struct tool_result, i);

		if (!tool_call_finish(&ledger->thread, turn->plan.calls->pdata[i], result->block,
				      result->is_error, err))
			return false;
	}
	return step_plan(turn, ledger, NULL, next, err);
}

/* The model can do nothing about this, so the turn ends and the user is told. */
static bool record_obstacle(struct turn *turn, struct ledger *ledger, const void *obstacle,
			    struct plan *next, struct error *err)
{
	for (unsigned i = 0; i < turn->plan.calls->len; i++) {
		if (!tool_call_fail(&ledger->thread, turn->plan.calls->pdata[i], obstacle, err))
			return false;
	}
	return plan_give_up(ledger, "unknown_error", obstacle, next, err);
}

static bool run_tools(struct turn *turn, struct error *err)
{
	const struct tool_call *first = turn->plan.calls->pdata[0];
	struct live_output output = { turn->session_pk, turn->plan.after_seq,
				      .tool_use_id = first->event_id };

	if (!workbench_set_up(&turn->workbench, turn->limits.timeout_seconds, err))
		return false;
	workbench_await_files(&turn->workbench);

	g_autofree char *obstacle = workbench_obstacle(&turn->workbench);

	if (obstacle)
		return step_commit(turn, record_obstacle, obstacle, err);
	/* Were it lost that they started, they would run a second time. */
	ledger_await_durable();

	g_autoptr(GArray) results =
		workbench_run(&turn->workbench, turn->plan.calls,
			      &(struct sandbox_observer){ live_on_output, &output });

	return step_commit(turn, record_results, results, err);
}

static bool record_wait(struct turn *turn, struct ledger *ledger, const void *none,
			struct plan *next, struct error *err)
{
	return step_plan(turn, ledger, NULL, next, err);
}

static bool back_off(struct turn *turn, struct error *err)
{
	wakeup_sleep(turn->job->wakeup, turn->plan.delay_ms);
	return step_commit(turn, record_wait, NULL, err);
}

bool turn_execute(const struct job *job, struct error *err)
{
	static bool (*const steps[])(struct turn *, struct error *) = {
		[ACTION_ASK_MODEL] = ask_model,
		[ACTION_RUN_TOOLS] = run_tools,
		[ACTION_BACK_OFF] = back_off,
	};
	struct turn turn = { .job = job,
			     .history = history_take(job->thread_pk),
			     .workbench = { .thread_pk = job->thread_pk, .wakeup = job->wakeup } };
	bool ok = chain_load(&turn, err) && step_commit(&turn, record_claim, NULL, err);

	while (ok && turn.plan.action != ACTION_LEAVE)
		ok = steps[turn.plan.action](&turn, err);
	workbench_release(&turn.workbench);
	/* Background processes go too, also when no command was running. */
	if (turn.plan.is_interrupted)
		fleet_stop(turn.session_id.text);
	history_give_back(turn.history);
	chain_clear(&turn);
	plan_clear(&turn.plan);
	return ok;
}
