/*
 * run.h - the queue of work for the runner, and the record of how it went.
 *
 * A run commits together with the input that causes it, so accepted work cannot be lost. A
 * thread has at most one unfinished turn, and executes its runs one at a time, oldest first.
 */
#pragma once

#include "core/thread.h"
#include "core/usage.h"

enum run_kind { RUN_TURN, RUN_STOP_SANDBOX, RUN_PURGE_SESSION, RUN_FORK };
extern const char *const run_kind_names[];

enum run_state {
	RUN_QUEUED,
	RUN_RUNNING,
	RUN_WAITING, /* for a client or a budget; holds nothing in the runner */
	RUN_COMPLETED,
	RUN_FAILED,
	RUN_CANCELLED,
	RUN_TIMED_OUT,
};
extern const char *const run_state_names[];

struct run {
	int64_t pk; /* 0 if there is no such run */
	struct id id;
	enum run_kind kind;
	enum run_state state;
	int64_t api_key_pk;	 /* of the request that caused it, or 0 */
	int64_t resume_at_ms;	 /* if it waits for a budget, when to look again; else 0 */
	int64_t retry_at_ms;	 /* when the last wait after a failed request ends */
	int64_t active_ms;	 /* spent running, when it was last saved */
	int64_t steps;		 /* model requests so far */
	int64_t uncounted_steps; /* failures, summaries, and replies to earlier messages */
	struct id span_id;	 /* the model request in flight, or empty */
	struct id interrupt_id;	 /* the interrupt to apply, or empty */
	bool used_sandbox;	 /* since its outputs were last gathered */
	bool holds_input;	 /* after that interrupt, queued messages start no new turn */
};

static inline bool run_has_ended(const struct run *run)
{
	return run->state > RUN_WAITING;
}

/* As much of a run as decides when it is executed. */
struct due_run {
	int64_t pk; /* 0 if there is none */
	enum run_kind kind;
	int64_t api_key_pk, agent_pk;
	bool needs_slot; /* it is a turn, and not only to be interrupted */
	bool was_running;
};

/* What a step adds to its run's record. */
struct run_progress {
	int64_t model_ms, tool_ms;
	bool request_failed;
};

/* `out` may be NULL. */
bool run_create(struct thread *thread, enum run_kind kind, struct run *out, struct error *err);
bool run_load(struct db *db, int64_t pk, struct run *out, struct error *err);
bool run_find_turn(const struct thread *thread, struct run *out, struct error *err);
/* The run that the runner should execute next. */
bool run_find_next(struct db *db, int64_t thread_pk, struct due_run *out, struct error *err);
bool run_is_finished(struct db *db, int64_t pk, bool *out, struct error *err);

/*
 * Makes it the caller's to execute. One that is running already was left by a runner that died,
 * which counts as a new attempt. *stalls is how many attempts in a row finished no step.
 */
bool run_claim(struct thread *thread, struct run *run, int64_t *stalls, struct error *err);
/* Stores `run`, moving it to `state`, which may be the one it has. */
bool run_save(struct thread *thread, struct run *run, enum run_state state, struct error *err);
bool run_add_progress(struct thread *thread, const struct run *run,
		      const struct run_progress *progress, struct error *err);
bool run_add_usage(struct thread *thread, const struct run *run, const struct usage *usage,
		   struct error *err);
/* Records the type of the error that it ends with. */
bool run_set_error(struct thread *thread, const struct run *run, const char *type,
		   struct error *err);

/* Has a turn that a budget has paused look again: the thread's, or every one. */
bool run_wake_if_paused(struct thread *thread, struct error *err);
bool run_wake_paused(struct db *db, struct error *err);

/* Notes a finished call of the thread's turn, by a hash of its name, input and result. */
bool run_note_call(struct thread *thread, uint32_t fingerprint, struct error *err);
/* Ends a round of calls. *repeats is how many in a row were the same, or 0 if this had no calls. */
bool run_end_round(struct thread *thread, const struct run *run, int64_t *repeats,
		   struct error *err);

enum run_scan_column { RUN_SCAN_THREAD_PK, RUN_SCAN_INTERRUPTED_PK, RUN_SCAN_NEEDS_SLOT };
/* All that are queued or running, or whose pause is over, oldest first. For an auto_stmt variable.
 */
sqlite3_stmt *run_scan_due(struct db *db, struct error *err);
