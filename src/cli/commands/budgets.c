#include <math.h>

#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"

static char *agent_id, *key_id;

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Period", .path = "period" },
	{ "Limit", .path = "limit.amount", .format = format_cents },
	{ "Spent", .path = "spent_nano_usd", .format = format_nano_usd },
	{ "Renews", .path = "renews_at", .format = format_age },
	{ "Agent", .path = "agent_id" },
	{ "Key", .path = "api_key_id" },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List the budgets, with what has been spent of each",
	.examples = "managed-agents budgets list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/x/budgets",
				      .table = columns,
				      .when_empty = "There are no budgets." },
};

static bool write_limit(GString *body, const char *dollars, struct error *err)
{
	if (!g_regex_match_simple("^[0-9]{1,12}(\\.[0-9]{1,2})?$", dollars, G_REGEX_RAW, 0))
		return fail_usage(err, "DOLLARS must be an amount such as 25 or 0.50.");

	g_autofree char *cents =
		g_strdup_printf("%lld", llround(g_ascii_strtod(dollars, NULL) * 100));

	emit_object(body, "limit");
	emit_text(body, "amount", cents);
	emit_text(body, "currency", "USD");
	emit_object_end(body);
	return true;
}

static const GOptionEntry create_options[] = {
	{ "agent", 'a', 0, G_OPTION_ARG_FILENAME, &agent_id, "For this agent alone", "ID" },
	{ "key-id", 0, 0, G_OPTION_ARG_FILENAME, &key_id, "For this API key alone", "ID" },
	{ 0 },
};

static bool run_create(char **operands, struct error *err)
{
	static const struct call call = { "POST", "/v1/x/budgets", .done = "{id}" };
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, "period", operands[0]);
	emit_text(body, "agent_id", agent_id);
	emit_text(body, "api_key_id", key_id);
	if (!write_limit(body, operands[1], err))
		return false;
	emit_object_end(body);
	return call_run(&call, operands, body->str, err);
}

static const struct command create = {
	.name = "create",
	.operands = "PERIOD DOLLARS",
	.summary = "Set a daily or monthly limit, and print its id",
	.examples = "managed-agents budgets create daily 25\n"
		    "managed-agents budgets create monthly 100 --agent agent_assistant",
	.options = create_options,
	.takes = TAKES_API,
	.run = run_create,
};

static bool run_set(char **operands, struct error *err)
{
	static const struct call call = { "POST", "/v1/x/budgets/{}", .done = "Changed {id}" };
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	if (!write_limit(body, operands[1], err))
		return false;
	emit_object_end(body);
	return call_run(&call, operands, body->str, err);
}

static const struct command set = {
	.name = "set",
	.operands = "BUDGET_ID DOLLARS",
	.summary = "Change a budget's limit",
	.examples = "managed-agents budgets set BUDGET_ID 50",
	.takes = TAKES_API,
	.run = run_set,
};

static const struct command delete = {
	.name = "delete",
	.operands = "BUDGET_ID",
	.summary = "Remove a budget",
	.examples = "managed-agents budgets delete BUDGET_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", "/v1/x/budgets/{}", .done = "Deleted {id}" },
};

const struct command budgets_command = {
	.name = "budgets",
	.summary = "Limit what is spent in a day or a month",
	SUBCOMMANDS(&list, &create, &set, &delete),
};
