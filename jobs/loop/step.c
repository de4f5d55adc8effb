#include "jobs/loop/step.h"

#include "base/clock.h"
#include "base/log.h"

enum { DISK_FULL_RETRY_US = 250000 };

struct rules step_rules(const struct turn *turn)
{
	const struct wakeup *wakeup = turn->job->wakeup;

	return (struct rules){
		.max_steps = turn->profile.max_steps ?: turn->limits.default_max_steps,
		.max_repeats = turn->limits.max_repeated_calls,
		.target = turn->target,
		.overdue = clock_steady_ms() >= wakeup->deadline_ms,
		.pausing = wakeup->pausing,
	};
}

bool step_plan(const struct turn *turn, struct ledger *ledger, const struct stop *stop,
	       struct plan *next, struct error *err)
{
	struct rules rules = step_rules(turn);

	return plan_next(ledger, &rules, stop, next, err);
}

static bool try_commit(struct turn *turn, step_recorder *record, const void *outcome,
		       struct plan *next, struct error *err)
{
	int64_t spent_ms = clock_steady_ms() - turn->step_since_ms;
	enum action action = turn->plan.action;
	struct run_progress progress = { .model_ms = action == ACTION_ASK_MODEL ? spent_ms : 0,
					 .tool_ms = action == ACTION_RUN_TOOLS ? spent_ms : 0 };
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_write(&ledger, turn->job->thread_pk, turn->job->run_pk, err))
		return false;
	if (action != ACTION_LEAVE &&
	    !run_add_progress(&ledger.thread, &ledger.run, &progress, err))
		return false;
	return record(turn, &ledger, outcome, next, err) && ledger_commit(&ledger, err);
}

bool step_commit(struct turn *turn, step_recorder *record, const void *outcome, struct error *err)
{
	for (bool first = true;; first = false) {
		struct plan next = { 0 };

		if (try_commit(turn, record, outcome, &next, err)) {
			plan_clear(&turn->plan);
			turn->plan = next;
			turn->step_since_ms = clock_steady_ms();
			return true;
		}
		plan_clear(&next);
		if (err->kind != ERR_DISK_FULL || turn->job->wakeup->pausing)
			return false;
		if (first)
			log_error("%s waits for space on the disk.", turn->session_id.text);
		g_usleep(DISK_FULL_RETRY_US);
	}
}
