#include "jobs/toolserver/shell.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "jobs/toolserver/capture.h"
#include "jobs/toolserver/children.h"
#include "jobs/toolserver/feed.h"

#define NEW_SHELL " A new shell has taken its place, in /workspace; background jobs have ended."

enum { OUT, ERR, CONTROL };		     /* indexes of shell.fds */
enum { COMMAND_FD = 917, CONTROL_FD = 918 }; /* as the driver has them; no script picks these */
enum { HEADLINE_BYTES = 256, READ_BYTES = 65536, EXIT_CANNOT_RUN = 127 };

/*
 * The command comes in a file, since bash reads a pipe one byte at a time, and the status goes
 * out on a socket of its own, so that no output can be mistaken for it. Both are in the loop's
 * condition, where a stray `continue` cannot skip them. After `set -e`, the `&& :` keeps the
 * status of the whole from ending the shell, while `builtin` keeps -e in force within it.
 */
static const char driver[] = "while { builtin printf %d \"$?\" >&918;"
			     " builtin read -r -u 918 __command &&"
			     " IFS= builtin read -r -d '' -u 917 __command &&"
			     " builtin export -n __command; } 2>/dev/null;"
			     " do builtin eval \"$__command\" && { :; } 2>/dev/null; done";

static struct {
	pid_t pid; /* 0 while there is no shell */
	int fds[SHELL_POLL_COUNT];
	int command_fd;
	bool greeted;  /* the status that it reports before any command has been read */
	bool was_lost; /* it exited between two calls, and the model has yet to hear */

	bool busy;
	uint32_t call;
	int64_t timeout_ms, deadline_ms;
	struct capture captures[2];
} shell = { .fds = { -1, -1, -1 }, .command_fd = -1 };

static void become_shell(int out, int err, int control)
{
	children_reset_signals();
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(err, STDERR_FILENO);
	dup2(shell.command_fd, COMMAND_FD);
	dup2(control, CONTROL_FD);
	execlp("bash", "bash", "--noprofile", "--norc", "-c", driver, NULL);
	perror("bash");
	_exit(EXIT_CANNOT_RUN);
}

void shell_start(void)
{
	int out[2], err[2], control[2];

	shell.command_fd = memfd_create("command", MFD_CLOEXEC);
	if (shell.command_fd < 0 || pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC) ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) ||
	    (shell.pid = fork()) < 0) {
		perror("Cannot start a shell");
		exit(EXIT_FAILURE);
	}
	if (!shell.pid)
		become_shell(out[1], err[1], control[1]);
	close(out[1]);
	close(err[1]);
	close(control[1]);
	shell.fds[OUT] = out[0];
	shell.fds[ERR] = err[0];
	shell.fds[CONTROL] = control[0];
	shell.greeted = false;
}

/* Returns how much it read. Between calls, what background jobs print is thrown away. */
static ssize_t read_output(int which)
{
	static char bytes[READ_BYTES];
	ssize_t size = read(shell.fds[which], bytes, sizeof(bytes));

	if (size <= 0) {
		drop_fd(&shell.fds[which]);
	} else if (shell.busy) {
		capture_add(&shell.captures[which], bytes, size);
		feed_add(bytes, size);
	}
	return size;
}

/* Takes only what is in the pipes now: a background job may go on writing for ever. */
static void drain(void)
{
	for (int which = OUT; which <= ERR; which++) {
		int waiting = 0;

		ioctl(shell.fds[which], FIONREAD, &waiting);
		while (waiting > 0 && shell.fds[which] >= 0)
			waiting -= (int)read_output(which);
	}
}

static void stop(void)
{
	children_end_all();
	drain();
	for (int which = 0; which < SHELL_POLL_COUNT; which++)
		drop_fd(&shell.fds[which]);
	drop_fd(&shell.command_fd);
	shell.pid = 0;
}

/* `headline` comes first, and may be empty. A failure puts standard error first. */
static void answer(bool ok, const char *headline)
{
	auto_free char *text = NULL;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	drain();
	if (shell.was_lost)
		fputs("[The earlier shell had ended." NEW_SHELL "]\n", out);
	fputs(headline, out);
	if (*headline && shell.captures[OUT].total + shell.captures[ERR].total)
		fputc('\n', out);
	capture_report(&shell.captures[ok ? OUT : ERR], &shell.captures[ok ? ERR : OUT], out);
	fclose(out);
	call_answer(shell.call, ok, text, size);

	feed_reset();
	capture_clear(&shell.captures[OUT]);
	capture_clear(&shell.captures[ERR]);
	shell.busy = shell.was_lost = false;
}

/* Ends the call along with the shell. */
__attribute__((format(printf, 2, 3))) static void abandon(bool ok, const char *fmt, ...)
{
	char headline[HEADLINE_BYTES];
	va_list args;

	va_start(args, fmt);
	vsnprintf(headline, sizeof(headline), fmt, args);
	va_end(args);
	stop();
	answer(ok, headline);
}

void shell_begin(const struct call *call)
{
	struct bytes command = call_bytes(call, "command");
	bool restart = call_flag(call, "restart");

	if (shell.busy)
		abort(); /* the runner never sends two at once */
	if (restart || !shell.pid) {
		stop();
		shell_start();
	}
	drain();

	shell.busy = true;
	shell.was_lost &= !restart;
	shell.call = call->number;
	shell.timeout_ms = strtoll(call_text(call, "timeout_ms"), NULL, 10);
	shell.deadline_ms = clock_steady_ms() + shell.timeout_ms;
	if (!command.size) {
		answer(restart, restart ? "bash session restarted" : "Give a command, or restart.");
		return;
	}
	/* The shell shares the file's offset. If it is gone, its exit ends the call. */
	if (pwrite(shell.command_fd, command.data, command.size + 1, 0) <= (ssize_t)command.size)
		answer(false, "The sandbox has no memory left for the command.");
	else if (!lseek(shell.command_fd, 0, SEEK_SET))
		send(shell.fds[CONTROL], "\n", 1, MSG_NOSIGNAL);
}

void shell_note_loss(void)
{
	shell.was_lost = true;
}

void shell_cancel(uint32_t number)
{
	if (shell.busy && shell.call == number)
		abandon(false, "The command was interrupted, and may have had effects." NEW_SHELL);
}

void shell_describe(struct pollfd *polls)
{
	for (int which = 0; which < SHELL_POLL_COUNT; which++)
		polls[which] = (struct pollfd){ .fd = shell.fds[which], .events = POLLIN };
}

static void read_status(void)
{
	char line[sizeof("Exit code 255\n")] = "";
	ssize_t size = read(shell.fds[CONTROL], line, sizeof(line) - 1);
	int status = (int)strtol(line, NULL, 10);

	if (size <= 0) {
		drop_fd(&shell.fds[CONTROL]);
	} else if (!shell.greeted) {
		shell.greeted = true;
	} else if (shell.busy) {
		snprintf(line, sizeof(line), "Exit code %d", status & 0xff);
		answer(!status, status ? line : "");
	}
}

void shell_on_poll(const struct pollfd *polls)
{
	if (polls[OUT].revents)
		read_output(OUT);
	if (polls[ERR].revents)
		read_output(ERR);
	if (polls[CONTROL].revents)
		read_status();
}

void shell_on_exit(pid_t pid, int status)
{
	int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);

	if (pid != shell.pid)
		return;
	if (shell.busy) {
		abandon(!code, "The shell exited with code %d." NEW_SHELL, code);
		return;
	}
	shell.pid = 0; /* the next call clears up, so as not to end a file tool that is running */
	shell.was_lost = true;
}

int64_t shell_on_time(int64_t now_ms)
{
	if (shell.busy && now_ms >= shell.deadline_ms)
		abandon(false, "The command timed out after %" PRId64 " ms." NEW_SHELL,
			shell.timeout_ms);
	if (!shell.busy)
		return INT64_MAX;

	int64_t feed_ms = feed_on_time(shell.call, now_ms);

	return feed_ms < shell.deadline_ms ? feed_ms : shell.deadline_ms;
}
