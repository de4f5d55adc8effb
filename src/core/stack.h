/*
 * stack.h - what the supervisor hands to the pool, the relay and the runner.
 *
 * They inherit descriptors rather than look up paths, so nobody else can reach them, and a
 * process that is replaced finds the messages that came while it was gone.
 */
#pragma once

#include <signal.h>

#include "core/keyring.h"
#include "core/metrics.h"
#include "core/workspace.h"
#include "store/db.h"

/* Asks the supervisor to drain, and then to start afresh. */
#define STACK_RESTART_SIGNAL SIGUSR1

enum stack_fd {
	STACK_FD_STATE = 3, /* shared memory: struct stack_state */
	STACK_FD_LOCK,	    /* the workspace stays locked until its last process has gone */
	STACK_FD_TO_RELAY,
	STACK_FD_TO_RUNNER,
	STACK_FD_INBOX, /* the other end of one of those two; for the pool, its listener */
	STACK_FD_END,
};

struct stack_state {
	struct commit_state commits;
	struct keyring keyring;
	atomic_bool relay_overflowed; /* a notice was dropped, so any log may have grown */
	atomic_int change_topics;     /* with none, the relay needs no hints of changes */

	/* Steady time of the last turn of each loop. The supervisor replaces one that stops. */
	_Atomic int64_t relay_beat_ms;
	_Atomic int64_t runner_beat_ms;

	/* The runner tries a sandbox when it starts, and reports here. */
	char sandbox_problem[512];
	atomic_bool sandbox_probed;

	int64_t started_at_ms;
	atomic_uint log_rotations;
	struct runner_gauges runner;
	struct metrics metrics;
};

struct stack {
	struct stack_state *state;
	struct workspace workspace;
};

/* Set by stack_join(), or by the supervisor, and constant from then on. */
extern struct stack stack;

/* The command line that makes `program` join the stack of a workspace. The caller owns it. */
char **stack_command(const char *program, const struct workspace *workspace);
/* The first call of a supervised program. Exits if the supervisor did not start it. */
void stack_join(const char *process, int argc, char **argv);
/* A new connection to the workspace's database. Exits if there can be none. */
struct db *stack_connect(void);
/* Where a program that ships with this one is, installed or not. The caller owns it. */
char *stack_find_program(const char *name);
