#include "cli/chat/approval.h"

#include <termios.h>
#include <unistd.h>

#include "base/emit.h"
#include "cli/chat/narrator.h"
#include "cli/chat/prompt.h"
#include "cli/chat/requests.h"
#include "cli/terminal.h"

#define NO_CUSTOM_TOOLS "The command-line client cannot run custom tools."

static bool is_any(const char *answer, const char *word, const char *letter)
{
	return !g_ascii_strcasecmp(answer, word) || !g_ascii_strcasecmp(answer, letter);
}

static bool ask(json_object *call, GString *events, struct error *err)
{
	g_autofree char *description = narrator_describe_call(call);
	g_autoptr(GString) question = g_string_new(description);
	g_autofree char *line = NULL;

	/* So that a command cannot scroll its start away, and end in a question of its own. */
	g_string_replace(question, "\n", "\n    | ", 0);
	/* What was typed before the question is not an answer to it. */
	tcflush(STDIN_FILENO, TCIFLUSH);
	terminal_print_styled(stderr, STYLE_NOTICE, "Allow %s\n", question->str);
	if (!prompt_read("[y/N, or say why not] ", &line, err))
		return false;

	const char *answer = line ? g_strstrip(line) : "";
	bool is_allowed = is_any(answer, "yes", "y");
	bool has_reason = *answer && !is_allowed && !is_any(answer, "no", "n");

	request_write_confirmation(events, json_get_text(call, "id"), is_allowed,
				   has_reason ? answer : NULL);
	return true;
}

static void write_refusal(GString *events, const char *call_id)
{
	emit_object(events, NULL);
	emit_text(events, "type", "user.custom_tool_result");
	emit_text(events, "custom_tool_use_id", call_id);
	emit_text(events, "content", NO_CUSTOM_TOOLS);
	emit_bool(events, "is_error", true);
	emit_object_end(events);
}

bool approval_ask(json_object *calls, GString *events, struct error *err)
{
	json_each(call, calls) {
		const char *id = json_get_text(call, "id");

		if (json_text_is(call, "awaits", "user.custom_tool_result"))
			write_refusal(events, id);
		else if (json_get_bool(call, "custom"))
			request_write_confirmation(events, id, false, NO_CUSTOM_TOOLS);
		else if (!prompt_is_possible())
			request_write_confirmation(events, id, false, "Nobody was there to ask.");
		else if (!ask(call, events, err))
			return false;
	}
	return true;
}
