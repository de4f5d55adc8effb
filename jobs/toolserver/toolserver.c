/*
 * The tool server is the first process of every sandbox, and runs the built-in tools for the
 * runner, which is on its standard input and output. It exits when that closes, and as it is
 * the init of a PID namespace, everything in the sandbox ends with it.
 */
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "jobs/toolserver/shell.h"
#include "jobs/toolserver/task.h"
#include "jobs/toolserver/transfer.h"

enum { POLL_RUNNER = SHELL_POLL_COUNT, POLL_CHILDREN, POLL_COUNT };

static void limit(int resource, rlim_t most)
{
	struct rlimit bounds;

	getrlimit(resource, &bounds);
	bounds.rlim_cur = bounds.rlim_max = MIN(most, bounds.rlim_max);
	setrlimit(resource, &bounds);
}

/* Set here, inside the user namespace, processes are counted per sandbox. */
static void confine(void)
{
	limit(RLIMIT_NPROC, 2048);
	limit(RLIMIT_DATA, (rlim_t)8 << 30);
	limit(RLIMIT_NOFILE, 16384);
	limit(RLIMIT_CORE, 0);
	umask(S_IWGRP | S_IWOTH);
	/* Commands have our uid, and must not reach our memory or descriptors. */
	prctl(PR_SET_DUMPABLE, 0);
}

static int watch_children(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void reap(int signals)
{
	struct signalfd_siginfo unused;
	int status;

	while (read(signals, &unused, sizeof(unused)) > 0)
		;
	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		task_on_exit(pid, status);
		shell_on_exit(pid, status);
	}
}

static void take_frame(void)
{
	struct call call = call_receive();

	if (call.type == FRAME_CANCEL) {
		task_cancel(call.number);
		shell_cancel(call.number);
	} else if (call.type == FRAME_RESUMED) {
		shell_note_loss();
	} else if (call.type == FRAME_TRANSFER) {
		transfer_serve(&call);
	} else if (!strcmp(call_tool(&call), "bash")) {
		shell_begin(&call);
	} else {
		task_begin(&call);
	}
	free(call.payload);
}

static int time_to_wait_ms(void)
{
	int64_t now_ms = clock_steady_ms();
	int64_t shell_ms = shell_on_time(now_ms), task_ms = task_on_time(now_ms);
	int64_t next_ms = MIN(shell_ms, task_ms);

	return next_ms == INT64_MAX ? -1 : (int)(next_ms - now_ms);
}

int main(void)
{
	struct pollfd polls[POLL_COUNT];

	/* Anywhere else, ending "every other process" would be a disaster. */
	if (getpid() != 1) {
		fputs("This program only runs as the first process of a sandbox.\n", stderr);
		return EXIT_FAILURE;
	}
	confine();
	signal(SIGPIPE, SIG_IGN);
	polls[POLL_RUNNER] = (struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN };
	polls[POLL_CHILDREN] = (struct pollfd){ .fd = watch_children(), .events = POLLIN };
	shell_start();
	call_send(FRAME_READY, 0, "", 0);

	for (;;) {
		int timeout_ms = time_to_wait_ms();

		shell_describe(polls);
		if (poll(polls, POLL_COUNT, timeout_ms) <= 0)
			continue;
		shell_on_poll(polls);
		if (polls[POLL_CHILDREN].revents)
			reap(polls[POLL_CHILDREN].fd);
		if (polls[POLL_RUNNER].revents)
			take_frame();
	}
}
