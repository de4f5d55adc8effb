#include "jobs/loop/step.h"

#include "base/clock.h"
#include "base/log.h"
#include "core/snapshot.h"
#include "jobs/loop/record.h"
#include "jobs/memory/mounts.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/tools/outputs.h"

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

/* One step's commit, which may take several tries. */
struct commit {
	step_recorder *record;
	const void *outcome;
	int64_t spent_ms;
	enum { OUTPUTS_UNSEEN, OUTPUTS_NEEDED, OUTPUTS_GATHERED } outputs;
	GString *problems; /* with them */
};

/* Whether the step hands the session back to its client, after a use of its sandbox. */
static bool leaves_sandbox(const struct ledger *ledger, const struct plan *next)
{
	return next->action == ACTION_LEAVE && ledger->run.state != RUN_QUEUED &&
	       ledger->run.used_sandbox;
}

static bool record_leaving_sandbox(struct ledger *ledger, struct error *err)
{
	if (fleet_has_files(ledger->thread.session_id.text) &&
	    !snapshot_ask_after_turn(&ledger->thread, &ledger->run, err))
		return false;
	ledger->run.used_sandbox = false;
	return run_has_ended(&ledger->run) ||
	       run_save(&ledger->thread, &ledger->run, ledger->run.state, err);
}

/* Commits nothing if it turns out that the outputs are needed first. */
static bool try_commit(struct turn *turn, struct commit *commit, struct plan *next,
		       struct error *err)
{
	enum action action = turn->plan.action;
	struct run_progress progress = {
		.model_ms = action == ACTION_ASK_MODEL ? commit->spent_ms : 0,
		.tool_ms = action == ACTION_RUN_TOOLS ? commit->spent_ms : 0
	};
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_write(&ledger, turn->job->thread_pk, turn->job->run_pk, err))
		return false;
	if (action != ACTION_LEAVE &&
	    !run_add_progress(&ledger.thread, &ledger.run, &progress, err))
		return false;
	if (commit->problems->len &&
	    !record_error(&ledger.thread, "unknown_error", commit->problems->str, true, err))
		return false;
	if (!commit->record(turn, &ledger, commit->outcome, next, err))
		return false;
	if (!leaves_sandbox(&ledger, next))
		return ledger_commit(&ledger, err);
	if (commit->outputs == OUTPUTS_GATHERED)
		return record_leaving_sandbox(&ledger, err) && ledger_commit(&ledger, err);
	commit->outputs = OUTPUTS_NEEDED;
	return true;
}

static bool gather_outputs(struct turn *turn, struct commit *commit, struct error *err)
{
	if (!workbench_set_up(&turn->workbench, turn->limits.timeout_seconds, err))
		return false;

	g_autofree char *obstacle = workbench_obstacle(&turn->workbench);

	if (!obstacle)
		outputs_gather(&turn->workbench, commit->problems);
	memory_mounts_settle(&turn->workbench, commit->problems);
	commit->outputs = OUTPUTS_GATHERED;
	return true;
}

/* A client that sees the idle has to find the outputs, and only planning shows that one is due. */
static bool commit_after_outputs(struct turn *turn, struct commit *commit, struct plan *next,
				 struct error *err)
{
	if (!try_commit(turn, commit, next, err))
		return false;
	if (commit->outputs != OUTPUTS_NEEDED)
		return true;
	plan_clear(next);
	return gather_outputs(turn, commit, err) && try_commit(turn, commit, next, err);
}

bool step_commit(struct turn *turn, step_recorder *record, const void *outcome, struct error *err)
{
	g_autoptr(GString) problems = g_string_new(NULL);
	struct commit commit = { record, outcome, clock_steady_ms() - turn->step_since_ms,
				 .problems = problems };

	for (bool first = true;; first = false) {
		struct plan next = { 0 };

		if (commit_after_outputs(turn, &commit, &next, err)) {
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
