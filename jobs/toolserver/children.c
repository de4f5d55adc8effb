#include "jobs/toolserver/children.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { GRACE_MS = 50 };

void children_reset_signals(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGPIPE, SIG_DFL);
}

/* Reaps those that have ended, and says whether any are left. */
static bool any_left(void)
{
	pid_t pid;

	while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
		;
	return pid == 0;
}

static void pause_briefly(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = 500000 }, NULL);
}

void children_end_all(void)
{
	int64_t deadline_ms = clock_steady_ms() + GRACE_MS;

	kill(-1, SIGTERM);
	while (any_left() && clock_steady_ms() < deadline_ms)
		pause_briefly();
	while (any_left()) {
		kill(-1, SIGKILL);
		pause_briefly();
	}
}
