/*
 * remedy.h - what a turn does about a model request that failed.
 *
 * The worst failure is one that every later request of the session would meet as well. So a
 * request that was refused for what it holds is not repeated but changed: the history is
 * compacted, the output limit lowered, or media or signed thinking left out.
 */
#pragma once

#include "jobs/loop/step.h"

/* Both commit the step. */
bool remedy_failure(struct turn *turn, const struct reply *reply, const char *message,
		    struct error *err);
/* The request was too long, and none of it is old enough to be summarised. */
bool remedy_nothing_to_compact(struct turn *turn, struct error *err);
/* The model has answered: what was left out on trial, if anything, stays out. */
bool remedy_record_trial(const struct turn *turn, struct ledger *ledger, struct error *err);
