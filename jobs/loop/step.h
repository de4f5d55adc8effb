/*
 * step.h - a turn between two transactions, and how a step of it is committed.
 *
 * Each transaction records the step that has ended and plans the one to come.
 */
#pragma once

#include "jobs/job.h"
#include "jobs/loop/history.h"
#include "jobs/loop/plan.h"
#include "jobs/loop/profile.h"
#include "jobs/tools/workbench.h"

struct turn {
	const struct job *job;
	int64_t session_pk;
	struct id session_id;
	json_object *agent; /* while there is a fallback to encode its tools for */
	struct limits limits;
	GArray *targets;	     /* of struct target */
	const struct target *target; /* the one of them that is being asked */
	struct profile profile;
	struct history *history;
	struct workbench workbench;

	struct plan plan; /* of the step that is under way */
	int64_t step_since_ms;
	/* Since the model last answered. */
	int failures, overflows, misfits;
	unsigned suspects; /* that the refused requests held */
	bool must_compact, has_compacted;
};

/*
 * Writes `outcome` to the ledger, and fills `next`. It may be rolled back and called again: once
 * the outputs are gathered, and for as long as the disk is full.
 */
typedef bool step_recorder(struct turn *turn, struct ledger *ledger, const void *outcome,
			   struct plan *next, struct error *err);

bool step_commit(struct turn *turn, step_recorder *record, const void *outcome, struct error *err);
/* plan_next(), under the rules that hold for this turn now. */
bool step_plan(const struct turn *turn, struct ledger *ledger, const struct stop *stop,
	       struct plan *next, struct error *err);
struct rules step_rules(const struct turn *turn);
