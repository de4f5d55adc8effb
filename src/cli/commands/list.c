#include "cli/call.h"
#include "cli/commands/commands.h"

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Model", .path = "model.id" },
	{ "Version", .path = "version" },
	{ 0 },
};

const struct command list_command = {
	.name = "list",
	.summary = "List the agents",
	.examples = "managed-agents list\n"
		    "managed-agents list --url https://agents.example.com --json",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/agents?order=asc",
				      .table = columns,
				      .when_empty = "There are no agents." },
};
