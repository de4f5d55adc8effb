/*
 * supervisor.h - keeps nginx, the pool, the relay and the runner running.
 *
 * It replaces a process that dies, is stopped, stops beating or sits on the write lock. None of
 * them outlives it, even if it is killed.
 */
#pragma once

#include "cli/server/janitor.h"
#include "cli/server/nginx.h"

enum { CHILD_NGINX, CHILD_RELAY, CHILD_RUNNER, CHILD_FIRST_POOL };
enum {
	MAX_POOL_SIZE = 16,
	INTAKE_SIZE = 2,
	MAX_CHILDREN = CHILD_FIRST_POOL + MAX_POOL_SIZE + INTAKE_SIZE
};

struct supervisor {
	const struct workspace *workspace;
	struct janitor janitor;
	struct listener listener;
	struct stack_state *state;
	struct db *db; /* open throughout, or the log would be recovered at every restart */

	struct child children[MAX_CHILDREN];
	size_t child_count;
	char **runner_environment;
	struct nginx_upstreams upstreams;
	int signals;
	bool is_serving; /* the pool is meant to be up */
	bool stopping, hurried;
	bool restarting; /* STACK_RESTART_SIGNAL is what stopped it, and no other came since */
};

/* Locks the workspace, binds the port and opens the database. After it, always close. */
bool supervisor_open(struct supervisor *supervisor, const struct workspace *workspace,
		     const char *host, int port, struct error *err);
/* Returns once every process is up. */
bool supervisor_start(struct supervisor *supervisor, struct error *err);
/* Returns when a signal asks the server to stop. */
bool supervisor_run(struct supervisor *supervisor, struct error *err);
/* Gives the runner time for the turns it has, then stops every process and waits for it. */
void supervisor_close(struct supervisor *supervisor);
