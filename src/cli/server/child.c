#include "cli/server/child.h"

#include <signal.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/identity.h"

enum { STEADY_AFTER_MS = 1000, MIN_BACKOFF_MS = 10, MAX_BACKOFF_MS = 2000 };

struct launch {
	const struct child *child;
	pid_t supervisor;
};

static void set_up(void *data)
{
	const struct launch *launch = data;
	uid_t id = launch->child->id_under_root;
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	/* Ctrl-C then reaches the supervisor alone, which stops the rest in order. */
	setsid();
	if (geteuid() == 0 && id && !identity_become(id))
		_exit(EXIT_FAILURE);
	identity_tie_to_parent(launch->supervisor, SIGKILL);
}

bool child_start(struct child *child, struct error *err)
{
	struct launch launch = { child, getpid() };
	g_autoptr(GError) problem = NULL;
	int targets[CHILD_MAX_FDS];

	for (int i = 0; i < CHILD_MAX_FDS; i++)
		targets[i] = CHILD_FIRST_FD + i;
	child->started_ms = clock_steady_ms();
	if (g_spawn_async_with_pipes_and_fds(
		    "/", (const char *const *)child->argv, child->environment,
		    G_SPAWN_DO_NOT_REAP_CHILD, set_up, &launch, -1, -1, -1, child->fds, targets,
		    child->fd_count, &child->pid, NULL, NULL, NULL, &problem))
		return true;
	child->restart_ms = child->started_ms + MAX_BACKOFF_MS;
	return fail(err, ERR_INTERNAL, "%s.", problem->message);
}

void child_signal(const struct child *child, int signal)
{
	if (child->pid)
		kill(child->pid, signal);
}

void child_ended(struct child *child)
{
	int64_t now_ms = clock_steady_ms();

	/* The workers of an nginx that was killed would keep answering on the port. */
	kill(-child->pid, SIGKILL);
	child->pid = 0;
	child->backoff_ms = now_ms - child->started_ms > STEADY_AFTER_MS
				    ? 0
				    : CLAMP(child->backoff_ms * 2, MIN_BACKOFF_MS, MAX_BACKOFF_MS);
	child->restart_ms = now_ms + child->backoff_ms;
}
