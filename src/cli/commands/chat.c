#include <string.h>

#include "cli/chat/approval.h"
#include "cli/chat/prompt.h"
#include "cli/chat/requests.h"
#include "cli/chat/turn.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "core/content.h"

enum { RECALLED_MESSAGES = 100 };

static char *message, *resumed_id, **attached;
static staging *unsent_files;
static struct session_choice choice;

static const GOptionEntry options[] = {
	{ "message", 'm', 0, G_OPTION_ARG_FILENAME, &message, "Send one message, then exit",
	  "TEXT" },
	ATTACH_OPTION(&attached, "the first message"),
	{ "session", 's', 0, G_OPTION_ARG_FILENAME, &resumed_id, "Go on with this session", "ID" },
	MEMORY_OPTION(choice),
	{ "environment", 'e', 0, G_OPTION_ARG_FILENAME, &choice.environment_id,
	  "The environment of a new session (env_default)", "ID" },
	{ 0 },
};

static bool say(const char *session_id, const char *text, struct error *err)
{
	auto_staging staging *files = text ? g_steal_pointer(&unsent_files) : NULL;

	return turn_take(&(struct turn){ session_id, text, approval_ask, .files = files }, err);
}

static bool say_each_line(const char *session_id, struct error *err)
{
	g_autofree char *line = NULL;
	size_t capacity = 0;

	while (getline(&line, &capacity, stdin) >= 0) {
		char *text =
			line +
			(g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);

		if (*g_strchomp(text) && !say(session_id, text, err))
			return false;
	}
	return true;
}

/* Makes what was said in the session so far the history of the prompt. */
static bool recall(const char *session_id, struct error *err)
{
	g_autofree char *path =
		CLIENT_PATH("/v1/sessions/{}/events?types=user.message&order=desc", session_id);
	auto_json json_object *messages = NULL;

	if (!client_list(path, RECALLED_MESSAGES, &messages, err))
		return false;
	for (size_t i = json_count(messages); i--;) {
		g_autoptr(GString) text = g_string_new(NULL);

		content_append_text(text, json_get(json_item(messages, i), "content"));

		g_autofree char *line = terminal_reveal(text->str, text->len);

		prompt_remember(line);
	}
	return true;
}

/* At a terminal, most ways for a turn to fail are no reason to leave. */
static bool say_and_stay(const char *session_id, const char *text, struct error *err)
{
	if (say(session_id, text, err))
		return true;

	int status = exit_status_of(err);

	if (status == EXIT_INTERRUPTED)
		terminal_print_styled(stderr, STYLE_NOTICE, "Interrupted.\n");
	else if (status == EXIT_TURN_FAILED || status == EXIT_FAILURE)
		terminal_print_error(err);
	else
		return false;
	return true;
}

/* A line that ends in a backslash goes on in the next. False when the person leaves. */
static bool read_message(GString *text)
{
	struct error left;

	g_string_truncate(text, 0);
	for (;;) {
		g_autofree char *line = NULL;

		interrupt_catch(true);

		bool ok = prompt_read(text->len ? "  " : "> ", &line, &left) && line;

		interrupt_catch(false);
		if (!ok)
			return false;
		g_string_append(text, line);
		if (!g_str_has_suffix(line, "\\"))
			return true;
		text->str[text->len - 1] = '\n';
	}
}

static bool converse(const char *session_id, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (resumed_id && (!recall(session_id, err) || !say_and_stay(session_id, NULL, err)))
		return false;
	while (read_message(text)) {
		if (content_text_is_blank(text->str, text->len))
			continue;
		prompt_remember(text->str);
		if (!say_and_stay(session_id, text->str, err))
			return false;
	}
	terminal_print_styled(stderr, STYLE_FAINT, "To go on: managed-agents chat --session %s\n",
			      session_id);
	return true;
}

static bool chat(struct error *err)
{
	auto_json json_object *session = NULL;

	if (!resumed_id && !request_session(&choice, &session, err))
		return false;

	const char *id = resumed_id ?: json_get_text(session, "id") ?: "";

	if (session)
		terminal_print_styled(stderr, STYLE_FAINT, "Session %s\n", id);

	bool ok = message		 ? say(id, message, err)
		  : prompt_is_possible() ? converse(id, err)
					 : say_each_line(id, err);

	prompt_close();
	return ok;
}

static bool run(char **operands, struct error *err)
{
	choice.agent_id = operands[0];
	if (resumed_id && (choice.agent_id || choice.environment_id || choice.memory_stores))
		return fail_usage(err, "A session has its agent, environment and memory already.");

	bool ok = staging_upload(attached, &unsent_files, err) && chat(err);

	staging_discard(&unsent_files);
	return ok;
}

const struct command chat_command = {
	.name = "chat",
	.operands = "[AGENT_ID]",
	.summary = "Talk to an agent",
	.description =
		"The default agent is the oldest. Replies go to standard output, and tool calls to "
		"standard error. Ctrl-C interrupts a turn; at the prompt, it or Ctrl-D leaves. End a "
		"line with a backslash to go on in the next.\n"
		"Without a terminal, each line of the input is a message, and a call that needs "
		"approval is denied.",
	.examples = "managed-agents chat\n"
		    "managed-agents chat agent_assistant --message \"hello\"\n"
		    "managed-agents chat --attach sales.csv\n"
		    "managed-agents chat --session SESSION_ID",
	.options = options,
	.takes = TAKES_SERVER,
	.run = run,
};
