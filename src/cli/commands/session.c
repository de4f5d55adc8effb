#include "cli/commands/session.h"

#include <string.h>
#include <unistd.h>

#include "cli/call.h"
#include "cli/chat/requests.h"
#include "cli/chat/turn.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/input.h"

static struct session_choice choice;

static const GOptionEntry create_options[] = {
	{ "agent", 'a', 0, G_OPTION_ARG_FILENAME, &choice.agent_id,
	  "The agent's id, not its name (the oldest agent)", "ID" },
	{ "environment", 'e', 0, G_OPTION_ARG_FILENAME, &choice.environment_id,
	  "The environment (env_default)", "ID" },
	MEMORY_OPTION(choice),
	{ "title", 't', 0, G_OPTION_ARG_FILENAME, &choice.title, "A title for lists", "TEXT" },
	{ "file", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &choice.files,
	  "Mount this file below /uploads, at MOUNT (its name); may be repeated", "PATH[:MOUNT]" },
	{ 0 },
};

static bool run_create(char **operands, struct error *err)
{
	auto_json json_object *session = NULL;

	if (!request_session(&choice, &session, err))
		return false;
	view_result(session, "%s", json_get_text(session, "id"));
	return true;
}

static const struct command create = {
	.name = "create",
	.summary = "Start a session, and print its id",
	.examples = "managed-agents session create --agent agent_assistant\n"
		    "managed-agents session create --file notes.txt --file q3.csv:data/sales.csv",
	.options = create_options,
	.takes = TAKES_API,
	.run = run_create,
};

static char *message, **attached;
static gboolean no_stream;

static const GOptionEntry message_options[] = {
	{ "message", 'm', 0, G_OPTION_ARG_FILENAME, &message, "The message (all of standard input)",
	  "TEXT" },
	ATTACH_OPTION(&attached, "the message"),
	{ "no-stream", 0, 0, G_OPTION_ARG_NONE, &no_stream,
	  "Return as soon as the server has the message", NULL },
	{ 0 },
};

static bool leave_waiting(json_object *calls, GString *events, struct error *err)
{
	json_object *call = json_item(calls, 0);

	if (!json_text_is(call, "awaits", "user.tool_confirmation"))
		return fail_waiting(err, "The turn waits for the result of the custom tool %s.",
				    json_get_text(call, "name"));
	return fail_waiting(
		err,
		"The turn waits for approval. Run `managed-agents session approve %s %s`, "
		"or `deny`.",
		json_get_text(call, "session_id"), json_get_text(call, "id"));
}

static bool run_message(char **operands, struct error *err)
{
	g_autofree char *piped = NULL;
	auto_json json_object *event = NULL;
	auto_staging staging *files = NULL;

	if (!message && isatty(STDIN_FILENO))
		return fail_usage(err, "Give the message with --message, or on standard input.");
	if (!message && !input_read("-", &piped, err))
		return false;
	if (!staging_upload(attached, &files, err))
		return false;
	if (!no_stream)
		return turn_take(&(struct turn){ operands[0], message ?: piped, leave_waiting,
						 view_wants_json(), files },
				 err);
	if (!request_message(operands[0], message ?: piped, files, &event, err))
		return false;
	view_result(event, "Accepted %s", json_get_text(event, "id"));
	return true;
}

static const struct command send_message = {
	.name = "message",
	.operands = "SESSION_ID",
	.summary = "Send a message, and stream the reply",
	.description =
		"It asks nothing: a call that needs approval is left waiting, and the exit "
		"status is 8. Ctrl-C interrupts the turn. --json prints each event as a line.",
	.examples = "managed-agents session message SESSION_ID --message \"hello\"\n"
		    "git diff | managed-agents session message SESSION_ID --no-stream",
	.options = message_options,
	.takes = TAKES_API,
	.run = run_message,
};

static char *listed_agent, *listed_status;
static int limit = 30;

static const GOptionEntry list_options[] = {
	{ "agent", 'a', 0, G_OPTION_ARG_FILENAME, &listed_agent, "Only those of this agent", "ID" },
	{ "status", 0, 0, G_OPTION_ARG_FILENAME, &listed_status,
	  "Only idle, running, rescheduling or terminated ones", "STATUS" },
	LIMIT_OPTION(&limit, "30"),
	{ 0 },
};

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Agent", .path = "agent.name" },
	{ "Status", .path = "status", .is_status = true },
	{ "Updated", .path = "updated_at", .format = format_age },
	{ "Title", .path = "title" },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List sessions, newest first",
	.examples = "managed-agents session list --status running",
	.options = list_options,
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/sessions",
				      FILTERS({ "agent_id", &listed_agent },
					      { "statuses", &listed_status }),
				      .table = columns,
				      .limit = &limit,
				      .when_empty = "There are no sessions." },
};

static const struct command stop = {
	.name = "stop",
	.operands = "SESSION_ID",
	.summary = "End a session's turn and processes; a later message resumes it",
	.examples = "managed-agents session stop SESSION_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", "/v1/sessions/{}/stop", .done = "Stopped {id}" },
};

static const struct command archive = {
	.name = "archive",
	.operands = "SESSION_ID",
	.summary = "End a session for good, and keep its history",
	.examples = "managed-agents session archive SESSION_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", "/v1/sessions/{}/archive", .done = "Archived {id}" },
};

static const struct command delete = {
	.name = "delete",
	.operands = "SESSION_ID",
	.summary = "Erase a session with its history and files",
	.examples = "managed-agents session delete SESSION_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", "/v1/sessions/{}", .done = "Deleted {id}" },
};

const struct command session_command = {
	.name = "session",
	.summary = "Start, follow and end sessions",
	SUBCOMMANDS(&create, &send_message, &list, &session_inspect_command, &session_tail_command,
		    &session_logs_command, &session_outputs_command, &session_pending_command,
		    &session_approve_command, &session_deny_command, &session_fork_command, &stop,
		    &archive, &delete),
};
