#include "jobs/sandbox/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/channel.h"
#include "base/identity.h"
#include "base/lock.h"
#include "core/stack.h"
#include "jobs/sandbox/bubblewrap.h"

/* A request is a directory. Its reply is an errno, with these descriptors if that is 0. */
enum { CHANNEL, DIAGNOSTICS, PIDFD, FD_COUNT };

static int launcher_socket = -1;

static void hold_reaping(int how)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(how, &signals, NULL);
}

static void on_child(int number)
{
	int saved = errno;

	while (waitpid(-1, NULL, WNOHANG) > 0)
		;
	errno = saved;
}

static void become_sandbox(const char *directory, int channel, int diagnostics)
{
	struct error err;

	signal(SIGCHLD, SIG_DFL);
	hold_reaping(SIG_UNBLOCK);
	dup2(channel, STDIN_FILENO);
	dup2(channel, STDOUT_FILENO);
	dup2(diagnostics, STDERR_FILENO);
	bubblewrap_exec(directory, &err);
	g_printerr("%s", err.message);
	_exit(EXIT_FAILURE);
}

static bool spawn(const char *directory, int *fds)
{
	int pair[2] = { -1, -1 }, pipe_ends[2] = { -1, -1 };
	bool made = !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) &&
		    !pipe2(pipe_ends, O_CLOEXEC | O_NONBLOCK);
	auto_fd int channel = pair[1];
	auto_fd int diagnostics = pipe_ends[1];
	pid_t pid = made ? fork() : -1;

	if (!pid)
		become_sandbox(directory, channel, diagnostics);
	fds[CHANNEL] = pair[0];
	fds[DIAGNOSTICS] = pipe_ends[0];
	fds[PIDFD] = pid < 0 ? -1 : pidfd_open(pid, 0);
	return fds[PIDFD] >= 0;
}

static void serve(int socket)
{
	char directory[PATH_MAX];

	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = on_child, .sa_flags = SA_RESTART },
		  NULL);
	while (recv(socket, directory, sizeof(directory), 0) > 0) {
		int fds[FD_COUNT];

		/* Until it has a pidfd, the child's pid must not be given to another. */
		hold_reaping(SIG_BLOCK);
		int problem = spawn(directory, fds) ? 0 : errno;
		hold_reaping(SIG_UNBLOCK);

		channel_send(socket, &(struct iovec){ &problem, sizeof(problem) }, 1, fds,
			     problem ? 0 : FD_COUNT, 0);
		for (int i = 0; i < FD_COUNT; i++)
			drop_fd(&fds[i]);
	}
	_exit(EXIT_SUCCESS);
}

bool launcher_start(int *watch, struct error *err)
{
	static const struct timeval patience = { .tv_sec = 10 };
	pid_t runner = getpid(), pid;
	int pair[2];

	if (!bubblewrap_prepare(err))
		return false;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) || (pid = fork()) < 0)
		return fail_errno(err, "Cannot start the sandbox launcher");
	if (!pid) {
		identity_tie_to_parent(runner, SIGKILL);
		prctl(PR_SET_NAME, "ma-launcher");
		close(pair[0]);
		serve(pair[1]);
	}
	close(pair[1]);
	setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	*watch = launcher_socket = pair[0];
	return true;
}

bool launcher_spawn(const char *directory, struct launched *out, struct error *err)
{
	static GMutex one_at_a_time;
	LOCK_SCOPE(&one_at_a_time);
	size_t size = strlen(directory) + 1;
	int fds[FD_COUNT], problem = 0;

	if (size > PATH_MAX)
		return fail(err, ERR_INTERNAL, "The workspace's path is too long.");
	if (send(launcher_socket, directory, size, MSG_NOSIGNAL) < 0 ||
	    channel_receive(launcher_socket, &problem, sizeof(problem), fds, FD_COUNT, 0) <= 0) {
		/* One that is stuck is as good as gone: the runner sees this, and is replaced. */
		shutdown(launcher_socket, SHUT_RDWR);
		return fail(err, ERR_INTERNAL, "The sandbox launcher has gone.");
	}
	if (fds[PIDFD] < 0) {
		drop_fd(&fds[CHANNEL]);
		drop_fd(&fds[DIAGNOSTICS]);
		errno = problem ?: EMFILE;
		return fail_errno(err, "Cannot spawn a sandbox");
	}
	*out = (struct launched){ fds[CHANNEL], fds[DIAGNOSTICS], fds[PIDFD] };
	return true;
}
