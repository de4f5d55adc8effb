/*
 * plan.h - what a turn does next.
 *
 * Everything is decided from the database, inside the transaction that records the step before.
 * So a step costs one commit, and a runner that takes over from one that died needs no more
 * than this to go on.
 */
#pragma once

#include "core/status.h"
#include "jobs/ledger.h"

enum action { ACTION_ASK_MODEL, ACTION_RUN_TOOLS, ACTION_BACK_OFF, ACTION_LEAVE };

struct plan {
	enum action action;
	int64_t span_seq; /* of the request to make */
	GPtrArray *calls; /* of struct tool_call, marked as started; owned */
	int64_t delay_ms;
};

void plan_clear(struct plan *plan);

/* Claims the run, and closes a request that a runner which died had left open. */
bool plan_take_up(struct ledger *ledger, struct error *err);
/*
 * These two save the run. `stop` says how the turn ends if there is nothing more to do, and
 * is NULL while the model has yet to answer what it was last told.
 */
bool plan_next(struct ledger *ledger, const struct stop *stop, struct plan *out, struct error *err);
/* After a request that failed. A negative `retry_delay_ms` gives up the turn. */
bool plan_after_error(struct ledger *ledger, const char *type, const char *message,
		      int64_t retry_delay_ms, struct plan *out, struct error *err);
