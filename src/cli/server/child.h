/* child.h - one supervised program, which is started again whenever it ends. */
#pragma once

#include <sys/types.h>

#include "core/stack.h"

enum { CHILD_FIRST_FD = 3, CHILD_MAX_FDS = STACK_FD_END - CHILD_FIRST_FD };

struct child {
	const char *name;
	char **argv;			/* owned */
	const char *const *environment; /* NULL for the supervisor's own */
	int fds[CHILD_MAX_FDS];		/* which it gets as CHILD_FIRST_FD and up */
	size_t fd_count;
	uid_t id_under_root; /* 0 to stay root */
	bool is_on_demand;   /* it is started for an upload, and may exit when there are no more */
	_Atomic int64_t *beat_ms; /* where it shows that it is not stuck, or NULL */

	pid_t pid; /* also its process group; 0 while it is not running */
	int64_t started_ms;
	int64_t restart_ms;
	int64_t backoff_ms;
	int64_t last_sign; /* of progress: its last beat, or when it took the write lock */
	int silent_ticks;
};

bool child_start(struct child *child, struct error *err);
/* Does nothing to one that is not running. */
void child_signal(const struct child *child, int signal);
/* Call before it is reaped, while its group's number cannot yet belong to another. */
void child_ended(struct child *child);
