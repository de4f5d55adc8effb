/* run_control.h - what an operator can do to the runner and its runs, and how they stand. */
#pragma once

#include "core/run.h"

/* The runs that have not finished. */
struct run_census {
	int64_t counts[RUN_WAITING + 1]; /* by state */
	int64_t oldest_queued_ms;	 /* how long it has been in the queue, or 0 */
};

bool run_control_census(struct db *db, struct run_census *out, struct error *err);

/* While it is drained, the runner starts no turn. */
bool run_control_is_drained(struct db *db, bool *out, struct error *err);
bool run_control_set_drained(struct db *db, bool is_drained, struct error *err);

/* Opens the run that a client names, and its thread. */
bool run_control_open(struct db *db, int64_t project, const char *id, struct thread *thread,
		      struct run *run, struct error *err);
/* Interrupts a turn. Messages that are queued behind it wait for the next. */
bool run_control_cancel(struct thread *thread, const struct run *run, struct error *err);
/* Queues a run that goes on where `run` ended. */
bool run_control_retry(struct thread *thread, const struct run *run, struct run *out,
		       struct error *err);
