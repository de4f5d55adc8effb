/*
 * run.h - the queue of work for the runner.
 *
 * A run commits together with the input that causes it, so accepted work cannot be lost. A
 * thread has at most one unfinished turn, and executes its runs one at a time, oldest first.
 */
#pragma once

#include "core/thread.h"

enum run_kind { RUN_TURN, RUN_STOP_SANDBOX, RUN_PURGE_SESSION };

enum run_state {
	RUN_QUEUED,
	RUN_RUNNING,
	RUN_WAITING, /* for a client; holds nothing in the runner */
	RUN_COMPLETED,
	RUN_FAILED,
	RUN_CANCELLED,
};

struct run {
	int64_t pk; /* 0 if there is no such run */
	enum run_kind kind;
	enum run_state state;
	int64_t steps;		/* model requests so far */
	struct id span_id;	/* the model request in flight, or empty */
	struct id interrupt_id; /* the interrupt to apply, or empty */
	bool holds_input;	/* after that interrupt, queued messages start no new turn */
};

/* `out` may be NULL. */
bool run_create(struct thread *thread, enum run_kind kind, struct run *out, struct error *err);
bool run_load(struct db *db, int64_t pk, struct run *out, struct error *err);
bool run_find_turn(const struct thread *thread, struct run *out, struct error *err);
/* The run that the runner should execute next. */
bool run_find_next(struct db *db, int64_t thread_pk, struct run *out, struct error *err);
bool run_is_finished(struct db *db, int64_t pk, bool *out, struct error *err);

/* Stores `run`, moving it to `state`, which may be the one it has. */
bool run_save(struct thread *thread, struct run *run, enum run_state state, struct error *err);

enum run_scan_column { RUN_SCAN_THREAD_PK, RUN_SCAN_INTERRUPTED_PK };
/* All runs that are queued or running. For an auto_stmt variable. */
sqlite3_stmt *run_scan_due(struct db *db, struct error *err);
