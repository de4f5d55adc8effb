/*
 * plan.h - what a turn does next.
 *
 * Everything is decided from the database, inside the transaction that records the step before.
 * So a step costs one commit, and a runner that takes over from one that died needs no more
 * than this to go on.
 */
#pragma once

#include "core/status.h"
#include "core/target.h"
#include "jobs/ledger.h"

enum { PLAN_MAX_WAIT_MS = 5 * 60 * 1000 };

enum action { ACTION_LEAVE, ACTION_ASK_MODEL, ACTION_RUN_TOOLS, ACTION_BACK_OFF };

struct plan {
	enum action action;
	bool is_interrupted;
	int64_t after_seq; /* the last event before the step */
	GPtrArray *calls;  /* of struct tool_call, marked as started; owned */
	int64_t delay_ms;
};

void plan_clear(struct plan *plan);

struct rules {
	int64_t max_steps, max_repeats;
	const struct target *target; /* that a request would go to */
	bool overdue;		     /* the turn's time is up */
	bool pausing; /* the runner is about to exit, so the next step is left to its successor */
};

/* Claims the run, and closes a request that a runner which died had left open. See run_claim(). */
bool plan_take_up(struct ledger *ledger, int64_t *stalls, struct error *err);

/* Plans the rest of a wait that a restart has cut short. False if there is none. */
bool plan_resume_wait(const struct ledger *ledger, struct plan *out);

/*
 * These three save the run. `stop` says how the turn ends if there is nothing more to do, and is
 * NULL while the model has yet to answer what it was last told.
 */
bool plan_next(struct ledger *ledger, const struct rules *rules, const struct stop *stop,
	       struct plan *out, struct error *err);
bool plan_back_off(struct ledger *ledger, int64_t delay_ms, struct plan *out, struct error *err);
/* Ends the turn with an error. The session stays usable. */
bool plan_give_up(struct ledger *ledger, const char *error_type, const char *message,
		  struct plan *out, struct error *err);
