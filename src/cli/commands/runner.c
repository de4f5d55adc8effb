#include <inttypes.h>

#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/terminal.h"

enum { POLL_INTERVAL_US = 200000 };

static const struct column details[] = {
	{ "Status", .path = "status", .is_status = true },
	{ "Running", .path = "runs.running" },
	{ "Queued", .path = "runs.queued" },
	{ "Oldest queued", .path = "runs.oldest_queued_ms", .format = format_duration },
	{ "Waiting", .path = "runs.waiting" },
	{ "Run limit", .path = "limits.max_concurrent_runs" },
	{ "Busy sandboxes", .path = "sandboxes.busy" },
	{ "Idle sandboxes", .path = "sandboxes.idle" },
	{ "Spare sandboxes", .path = "sandboxes.spare" },
	{ "Wanted sandboxes", .path = "sandboxes.wanted" },
	{ "Sandbox limit", .path = "limits.max_sandboxes" },
	{ 0 },
};

static const struct command status = {
	.name = "status",
	.summary = "Show the queue, the sandboxes and their limits",
	.examples = "managed-agents runner status",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/runner", .details = details },
};

static gboolean waits;

static const GOptionEntry drain_options[] = {
	{ "wait", 0, 0, G_OPTION_ARG_NONE, &waits, "Return only when no turn is running", NULL },
	{ 0 },
};

/* Replaces *runner with each newer reading. */
static bool await_drained(json_object **runner, struct error *err)
{
	for (int64_t told = 0; json_text_is(*runner, "status", "draining");) {
		int64_t running = json_get_int(json_get(*runner, "runs"), "running");

		if (running != told)
			terminal_print(stderr, "Still running: %" PRId64 "\n", running);
		told = running;
		g_usleep(POLL_INTERVAL_US);
		json_object_put(g_steal_pointer(runner));
		if (!client_call("GET", "/v1/x/runner", NULL, runner, err))
			return false;
	}
	return json_text_is(*runner, "status", "drained") ||
	       fail(err, ERR_CONFLICT, "The runner did not drain: it is %s.",
		    json_get_text(*runner, "status"));
}

static bool run_drain(char **operands, struct error *err)
{
	auto_json json_object *runner = NULL;

	if (!client_call("POST", "/v1/x/runner/drain", NULL, &runner, err) ||
	    (waits && !await_drained(&runner, err)))
		return false;
	view_result(runner, "The runner is %s.", json_get_text(runner, "status"));
	return true;
}

static const struct command drain = {
	.name = "drain",
	.summary = "Let running turns finish, and start no new one",
	.description = "New turns are queued until `runner resume`, also across a restart.",
	.examples = "managed-agents runner drain --wait",
	.options = drain_options,
	.takes = TAKES_API,
	.run = run_drain,
};

static const struct command resume = {
	.name = "resume",
	.summary = "Start turns again after a drain",
	.examples = "managed-agents runner resume",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", "/v1/x/runner/resume",
				      .done = "The runner is {status}." },
};

static const struct column sandbox_columns[] = {
	{ "Session", .path = "session_id" },
	{ "Status", .path = "status", .is_status = true },
	{ "Since", .path = "since", .format = format_age },
	{ 0 },
};

static const struct command sandboxes = {
	.name = "sandboxes",
	.summary = "List the live sandboxes",
	.examples = "managed-agents runner sandboxes",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/runner/sandboxes",
				      .table = sandbox_columns,
				      .is_unpaged = true,
				      .when_empty = "No session has a sandbox." },
};

const struct command runner_command = {
	.name = "runner",
	.summary = "Watch, drain and resume the job runner",
	SUBCOMMANDS(&status, &drain, &resume, &sandboxes),
};
