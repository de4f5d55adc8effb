#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"

static char *session_id, *agent_id;
static int limit = 20;

static const GOptionEntry options[] = {
	{ "session", 's', 0, G_OPTION_ARG_FILENAME, &session_id, "Only in this session", "ID" },
	{ "agent", 'a', 0, G_OPTION_ARG_FILENAME, &agent_id, "Only in this agent's sessions",
	  "ID" },
	LIMIT_OPTION(&limit, "20"),
	{ 0 },
};

static void print_snippet(json_object *result)
{
	json_each(part, json_get(result, "snippet"))
		terminal_print_styled(stdout,
				      json_get_bool(part, "is_match") ? STYLE_NOTICE : STYLE_PLAIN,
				      "%s", json_get_text(part, "text"));
	terminal_print(stdout, "\n");
}

static void print_result(json_object *result)
{
	const char *session = json_get_text(result, "session_id");
	const char *source = json_get_text(result, "source");
	g_autofree char *age = format_age(json_get(result, "created_at"));
	g_autofree char *title = format_plain(json_get(result, "session_title"));

	if (terminal_is_screen(stdout))
		terminal_print_styled(stdout, STYLE_FAINT, "%s  %s  %s  %s\n  ", session, source,
				      age, g_strdelimit(title, "\n\t", ' '));
	else
		terminal_print(stdout, "%s\t%s\t%s\t", session,
			       json_get_text(result, "event_id") ?: "", source);
	print_snippet(result);
}

static bool run(char **operands, struct error *err)
{
	const struct call call = { .path = "/v1/x/search",
				   FILTERS({ "q", &operands[0] }, { "session_id", &session_id },
					   { "agent_id", &agent_id }) };
	g_autofree char *path = call_path(&call, operands);
	auto_json json_object *results = NULL;

	if (limit < 0)
		return fail_usage(err, "--limit must not be negative.");
	if (!client_list(path, limit ? (size_t)limit : CLIENT_ALL, &results, err))
		return false;
	if (view_wants_json()) {
		terminal_print_json(results, true);
		return true;
	}
	json_each(result, results)
		print_result(result);
	if (!json_count(results) && terminal_is_screen(stdout))
		terminal_print(stdout, "Nothing matches.\n");
	return true;
}

const struct command search_command = {
	.name = "search",
	.operands = "TEXT",
	.summary = "Search the messages and titles of sessions, newest first",
	.description = "Every word has to occur, in any case and with any accents. Put a phrase in "
		       "double quotes, and a * after the start of a word.",
	.examples = "managed-agents search 'refund invoic*'\n"
		    "managed-agents search '\"connection refused\"' --agent agent_assistant",
	.options = options,
	.takes = TAKES_API,
	.run = run,
};
