#include "cli/call.h"
#include "cli/commands/commands.h"

static char *session_id, *status, *kind;
static int limit = 30;

static const GOptionEntry list_options[] = {
	{ "session", 's', 0, G_OPTION_ARG_FILENAME, &session_id, "Only those of this session",
	  "ID" },
	{ "status", 0, 0, G_OPTION_ARG_FILENAME, &status,
	  "Only queued, running, waiting, completed, failed, cancelled or timed_out ones",
	  "STATUS" },
	{ "kind", 0, 0, G_OPTION_ARG_FILENAME, &kind, "Only those of a kind, such as turn",
	  "KIND" },
	LIMIT_OPTION(&limit, "30"),
	{ 0 },
};

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Kind", .path = "kind" },
	{ "Status", .path = "status", .is_status = true },
	{ "Session", .path = "session_id" },
	{ "Created", .path = "created_at", .format = format_age },
	{ "Ran", .path = "timings.running_ms", .format = format_duration },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List runs, newest first",
	.examples = "managed-agents runs list --status failed",
	.options = list_options,
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/runs",
				      FILTERS({ "session_id", &session_id },
					      { "statuses", &status }, { "kind", &kind }),
				      .table = columns,
				      .limit = &limit,
				      .when_empty = "There are no runs." },
};

static const struct column details[] = {
	{ "Id", .path = "id" },
	{ "Kind", .path = "kind" },
	{ "Status", .path = "status", .is_status = true },
	{ "Error", .path = "error_type" },
	{ "Session", .path = "session_id" },
	{ "Attempts", .path = "attempts" },
	{ "Model requests", .path = "model_requests" },
	{ "Failed requests", .path = "failed_model_requests" },
	{ "Input tokens", .path = "usage.input_tokens" },
	{ "Output tokens", .path = "usage.output_tokens" },
	{ "Cost", .path = "usage.cost_nano_usd", .format = format_nano_usd },
	{ "Queued for", .path = "timings.queued_ms", .format = format_duration },
	{ "Ran for", .path = "timings.running_ms", .format = format_duration },
	{ "Waited for", .path = "timings.waiting_ms", .format = format_duration },
	{ "In the model", .path = "timings.model_ms", .format = format_duration },
	{ "In tools", .path = "timings.tool_ms", .format = format_duration },
	{ "Created", .path = "created_at" },
	{ "Finished", .path = "finished_at" },
	{ 0 },
};

static const struct command inspect = {
	.name = "inspect",
	.operands = "RUN_ID",
	.summary = "Show how a run went, and where its time went",
	.examples = "managed-agents runs inspect RUN_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/runs/{}", .details = details },
};

static const struct command cancel = {
	.name = "cancel",
	.operands = "RUN_ID",
	.summary = "End a run that has not finished",
	.examples = "managed-agents runs cancel RUN_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", "/v1/x/runs/{}/cancel", .done = "Cancelling {id}" },
};

static const struct command retry = {
	.name = "retry",
	.operands = "RUN_ID",
	.summary = "Go on from where a run failed, and print the new run's id",
	.examples = "managed-agents runs retry RUN_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", "/v1/x/runs/{}/retry", .done = "{id}" },
};

const struct command runs_command = {
	.name = "runs",
	.summary = "List, inspect, cancel and retry runs",
	.description = "Each turn, and each job that clears up after a session, is a run.",
	SUBCOMMANDS(&list, &inspect, &cancel, &retry),
};
