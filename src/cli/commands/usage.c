#include <string.h>

#include "cli/call.h"
#include "cli/commands/commands.h"

static char *group, *since, *agent_id, *session_id;
static int limit = 30;

static const GOptionEntry options[] = {
	{ "by", 0, 0, G_OPTION_ARG_FILENAME, &group,
	  "A row for each agent, api_key, model or session, not each day", "GROUP" },
	{ "since", 0, 0, G_OPTION_ARG_FILENAME, &since, "From this day on, in UTC", "YYYY-MM-DD" },
	{ "agent", 'a', 0, G_OPTION_ARG_FILENAME, &agent_id, "Only the days of this agent", "ID" },
	{ "session", 's', 0, G_OPTION_ARG_FILENAME, &session_id, "Only the days of this session",
	  "ID" },
	LIMIT_OPTION(&limit, "30"),
	{ 0 },
};

static const struct column columns[] = {
	{ "For", .path = "id" },
	{ "Requests", .path = "requests" },
	{ "Input", .path = "input_tokens" },
	{ "Cached", .path = "cache_read_tokens" },
	{ "Output", .path = "output_tokens" },
	{ "Cost", .path = "cost_nano_usd", .format = format_nano_usd },
	{ "Unpriced", .path = "requests_without_cost" },
	{ 0 },
};

static bool run(char **operands, struct error *err)
{
	g_autofree char *start =
		since ? g_strconcat(since, strchr(since, 'T') ? "" : "T00:00:00Z", NULL) : NULL;
	const struct call call = {
		.path = "/v1/x/usage",
		FILTERS({ "group_by", &group }, { "created_at%5Bgte%5D", &start },
			{ "agent_id", &agent_id }, { "session_id", &session_id }),
		.table = columns,
		.limit = &limit,
		.when_empty = "No model has been asked."
	};

	return call_run(&call, operands, NULL, err);
}

const struct command usage_command = {
	.name = "usage",
	.summary = "Report tokens and cost",
	.description =
		"The last column counts the requests whose cost is unknown, and so left out.",
	.examples = "managed-agents usage\n"
		    "managed-agents usage --by model --since 2027-01-01",
	.options = options,
	.takes = TAKES_API,
	.run = run,
};
