/* The commands that show and answer the tool calls that wait. */
#include <string.h>

#include "cli/call.h"
#include "cli/chat/narrator.h"
#include "cli/chat/requests.h"
#include "cli/client.h"
#include "cli/commands/session.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"

static char *reason;

static char *format_input(json_object *input)
{
	g_autofree char *text = json_to_text(input);

	return terminal_reveal(text, strlen(text));
}

static const struct column columns[] = {
	{ "Session", .path = "session_id" },
	{ "Call", .path = "id" },
	{ "Since", .path = "created_at", .format = format_age },
	{ "Tool", .path = "name" },
	{ "Input", .path = "input", .format = format_input },
	{ 0 },
};

/* To the list of calls, a mistyped id is only a filter that nothing matches. */
static bool check_session(char **operands, struct error *err)
{
	g_autofree char *path = operands[0] ? client_path("/v1/sessions/{}", operands) : NULL;

	return !path || client_call("GET", path, NULL, NULL, err);
}

static bool run_pending(char **operands, struct error *err)
{
	const struct call call = { .path = "/v1/x/pending",
				   FILTERS({ "session_id", &operands[0] }),
				   .table = columns,
				   .when_empty = "No call waits." };

	return check_session(operands, err) && call_run(&call, operands, NULL, err);
}

const struct command session_pending_command = {
	.name = "pending",
	.operands = "[SESSION_ID]",
	.summary = "List the tool calls that wait, in one session or all",
	.examples = "managed-agents session pending",
	.takes = TAKES_API,
	.run = run_pending,
};

/* The server accepts a late answer and ignores it, which would look like success here. */
static bool find_call(json_object *calls, const char *id, json_object **out, struct error *err)
{
	size_t count = 0;

	json_each(call, calls) {
		if (json_text_is(call, "awaits", "user.tool_confirmation") &&
		    (!id || json_text_is(call, "id", id))) {
			*out = call;
			count++;
		}
	}
	if (count > 1)
		return fail_usage(err, "Several calls wait. Name one from `session pending`.");
	return count || fail(err, ERR_CONFLICT, "No %scall waits for approval in that session.",
			     id ? "such " : "");
}

static bool confirm(char **operands, bool is_allowed, struct error *err)
{
	g_autoptr(GString) events = g_string_new(NULL);
	auto_json json_object *calls = NULL;
	auto_json json_object *answer = NULL;
	json_object *call = NULL;

	if (!check_session(operands, err) || !request_pending(operands[0], &calls, err) ||
	    !find_call(calls, operands[1], &call, err))
		return false;
	request_write_confirmation(events, json_get_text(call, "id"), is_allowed, reason);
	if (!request_events(operands[0], events->str, &answer, err))
		return false;

	g_autofree char *description = narrator_describe_call(call);

	view_result(json_item(json_get(answer, "data"), 0), "%s %s",
		    is_allowed ? "Approved" : "Denied", description);
	return true;
}

static bool run_approve(char **operands, struct error *err)
{
	return confirm(operands, true, err);
}

static bool run_deny(char **operands, struct error *err)
{
	return confirm(operands, false, err);
}

const struct command session_approve_command = {
	.name = "approve",
	.operands = "SESSION_ID [CALL_ID]",
	.summary = "Let a waiting tool call run",
	.description = "The call need not be named if only one waits.",
	.examples = "managed-agents session approve SESSION_ID CALL_ID",
	.takes = TAKES_API,
	.run = run_approve,
};

static const GOptionEntry deny_options[] = {
	{ "message", 'm', 0, G_OPTION_ARG_FILENAME, &reason, "What to tell the model", "TEXT" },
	{ 0 },
};

const struct command session_deny_command = {
	.name = "deny",
	.operands = "SESSION_ID [CALL_ID]",
	.summary = "Refuse a waiting tool call",
	.description = "The call need not be named if only one waits.",
	.examples = "managed-agents session deny SESSION_ID --message \"Use the staging database\"",
	.options = deny_options,
	.takes = TAKES_API,
	.run = run_deny,
};
