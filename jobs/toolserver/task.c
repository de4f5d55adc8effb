#include "jobs/toolserver/task.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/media.h"
#include "jobs/toolserver/children.h"
#include "jobs/toolserver/files.h"
#include "jobs/toolserver/search.h"

static const struct {
	const char *name;
	file_tool *run;
} tools[] = {
	{ "read", tool_read }, { "write", tool_write }, { "edit", tool_edit },
	{ "glob", tool_glob }, { "grep", tool_grep },	{ 0 },
};

static struct task {
	pid_t pid; /* 0 for a free place */
	uint32_t call;
	int result_fd;
	int64_t deadline_ms;
	const char *fate; /* why it was killed, if we did that */
} tasks[MAX_CALLS_IN_FLIGHT];

static void refuse(uint32_t number, const char *reason)
{
	call_answer(number, false, reason, strlen(reason));
}

static void run_tool(file_tool *run, const struct call *call, int result_fd)
{
	FILE *out = must(fdopen(result_fd, "w"));

	children_reset_signals();
	close(STDIN_FILENO);
	close(STDOUT_FILENO);

	enum outcome outcome = run(call, out);

	_exit(fflush(out) ? OUTCOME_FAILURE : (int)outcome);
}

static struct task *find(pid_t pid)
{
	for (struct task *task = tasks; task < tasks + MAX_CALLS_IN_FLIGHT; task++) {
		if (task->pid == pid)
			return task;
	}
	return NULL;
}

void task_begin(const struct call *call)
{
	auto_fd int result_fd = memfd_create("result", MFD_CLOEXEC);
	struct task *task = find(0);
	size_t tool = 0;

	while (tools[tool].name && strcmp(tools[tool].name, call_tool(call)) != 0)
		tool++;
	if (!task || !tools[tool].name)
		abort(); /* the runner knows both the tools and the limit */

	pid_t pid = result_fd < 0 ? -1 : fork();

	if (pid < 0) {
		refuse(call->number, "The sandbox is out of processes or memory. Restart bash.");
		return;
	}
	if (!pid)
		run_tool(tools[tool].run, call, result_fd);
	*task = (struct task){ .pid = pid,
			       .call = call->number,
			       .result_fd = take_fd(&result_fd),
			       .deadline_ms = clock_steady_ms() + FILE_TOOL_TIMEOUT_MS };
}

static void end(struct task *task, const char *fate)
{
	task->fate = fate;
	task->deadline_ms = INT64_MAX;
	kill(task->pid, SIGKILL);
}

void task_cancel(uint32_t number)
{
	for (struct task *task = tasks; task < tasks + MAX_CALLS_IN_FLIGHT; task++) {
		if (task->pid && task->call == number)
			end(task, "The call was interrupted, and may have had effects.");
	}
}

static void send_result(const struct task *task, enum outcome outcome)
{
	size_t capacity = outcome == OUTCOME_MEDIA ? MEDIA_MAX_PDF_BYTES : FRAME_MAX_RESULT_BYTES;
	auto_free char *bytes = must(malloc(capacity));
	ssize_t size = pread(task->result_fd, bytes, capacity, 0);

	if (outcome == OUTCOME_MEDIA && size > 0)
		call_send(FRAME_MEDIA, task->call, bytes, size);
	else
		call_answer(task->call, outcome == OUTCOME_TEXT, bytes, size > 0 ? size : 0);
}

void task_on_exit(pid_t pid, int status)
{
	struct task *task = find(pid);

	if (!task)
		return;
	if (WIFEXITED(status))
		send_result(task, WEXITSTATUS(status));
	else
		refuse(task->call,
		       task->fate ?: "The tool was killed, perhaps for want of memory.");
	drop_fd(&task->result_fd);
	task->pid = 0;
}

int64_t task_on_time(int64_t now_ms)
{
	int64_t next_ms = INT64_MAX;

	for (struct task *task = tasks; task < tasks + MAX_CALLS_IN_FLIGHT; task++) {
		if (task->pid && now_ms >= task->deadline_ms)
			end(task, "The call timed out. Narrow it down.");
		if (task->pid && task->deadline_ms < next_ms)
			next_ms = task->deadline_ms;
	}
	return next_ms;
}
