/* Replies go to standard output, and all else to standard error, so that they can be piped. */
#include <inttypes.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/emit.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/stream.h"
#include "cli/terminal.h"
#include "core/content.h"

enum { MAX_SHOWN_LINES = 12, MAX_SHOWN_COLUMNS = 160 };

static char *message;

static const GOptionEntry options[] = {
	{ "message", 'm', 0, G_OPTION_ARG_FILENAME, &message, "Send one message, then exit",
	  "TEXT" },
	{ 0 },
};

struct chat {
	char *session_path;
	int64_t seq;	    /* of the last event seen */
	bool mid_message;   /* its text has been printed in chunks */
	json_object *calls; /* tool-use events, by id */
	json_object *stop;  /* the stop_reason of the last idle */
};

static void print_excerpt(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", MAX_SHOWN_LINES + 1);

	for (unsigned i = 0; lines[i] && (*lines[i] || lines[i + 1]); i++) {
		g_autofree char *line = g_utf8_substring(
			lines[i], 0, MIN(g_utf8_strlen(lines[i], -1), MAX_SHOWN_COLUMNS));

		terminal_print(stderr, "    %s\n", i < MAX_SHOWN_LINES ? line : "...");
	}
}

static void print_call(json_object *event)
{
	json_object *input = json_get(event, "input");
	g_autofree char *arguments = json_to_text(input);
	const char *command =
		json_text_is(event, "name", "bash") ? json_get_text(input, "command") : NULL;

	/* Whole, since a person may be about to approve it. */
	terminal_print(stderr, "[%s] %s\n", json_get_text(event, "name"), command ?: arguments);
}

static bool on_event(void *context, json_object *event)
{
	struct chat *chat = context;
	const char *type = json_get_text(event, "type") ?: "";
	g_autoptr(GString) text = g_string_new(NULL);

	chat->seq = MAX(chat->seq, json_get_int(event, "seq"));
	content_append_text(text, json_get(event, "content"));
	if (!strcmp(type, "agent.message_chunk")) {
		terminal_print(stdout, "%s", json_get_text(event, "delta"));
		chat->mid_message = true;
	} else if (!strcmp(type, "agent.message_stream_end")) {
		terminal_print(stdout, "\n");
		chat->mid_message = false;
	} else if (!strcmp(type, "agent.message") && !chat->mid_message) {
		terminal_print(stdout, "%s\n", text->str);
	} else if (g_str_has_suffix(type, "tool_use")) {
		json_set(chat->calls, json_get_text(event, "id") ?: "", event);
		print_call(event);
	} else if (!strcmp(type, "agent.tool_result")) {
		print_excerpt(text->str);
	} else if (!strcmp(type, "session.error")) {
		terminal_print(stderr, "Error: %s\n",
			       json_get_text(json_get(event, "error"), "message"));
	} else if (!strcmp(type, "session.status_idle")) {
		json_object_put(chat->stop);
		chat->stop = json_object_get(json_get(event, "stop_reason"));
		return false;
	}
	return true;
}

static bool watch(const char *path, const char *body, struct chat *chat, struct error *err)
{
	auto_stream struct stream stream = { 0 };

	if (!stream_open(&stream, path, body, err))
		return false;
	for (;;) {
		auto_json json_object *event = NULL;

		if (!stream_next(&stream, &event, err))
			return false;
		if (!event)
			return fail(err, ERR_INTERNAL, "The server ended the stream early.");
		if (!on_event(chat, event))
			return true;
	}
}

/* NULL at the end of the input. The caller owns the line. */
static char *ask(const char *prompt)
{
	g_autofree char *line = NULL;
	size_t capacity = 0;

	if (isatty(STDIN_FILENO))
		terminal_print(stderr, "%s", prompt);
	return getline(&line, &capacity, stdin) < 0 ? NULL : g_strchomp(g_steal_pointer(&line));
}

static bool is_approved(json_object *call)
{
	if (!isatty(STDIN_FILENO))
		return false;
	/* What was typed before the question is not an answer to it. */
	tcflush(STDIN_FILENO, TCIFLUSH);
	terminal_print(stderr, "Allow ");
	print_call(call);

	g_autofree char *answer = ask("[y/N] ");

	return answer && (!g_ascii_strcasecmp(answer, "y") || !g_ascii_strcasecmp(answer, "yes"));
}

static void write_answer(GString *out, const char *id, json_object *call)
{
	emit_object(out, NULL);
	if (json_text_is(call, "type", "agent.custom_tool_use") &&
	    json_text_is(call, "evaluated_permission", "allow")) {
		emit_text(out, "type", "user.custom_tool_result");
		emit_text(out, "custom_tool_use_id", id);
		emit_text(out, "content", "The command-line client cannot run custom tools.");
		emit_bool(out, "is_error", true);
	} else {
		bool allow = json_text_is(call, "type", "agent.tool_use") && is_approved(call);

		emit_text(out, "type", "user.tool_confirmation");
		emit_text(out, "tool_use_id", id);
		emit_text(out, "result", allow ? "allow" : "deny");
	}
	emit_object_end(out);
}

static bool answer_calls(struct chat *chat, struct error *err)
{
	g_autofree char *send = g_strconcat(chat->session_path, "/events", NULL);
	g_autofree char *follow =
		g_strdup_printf("%s/stream?last_event_id=%" PRId64, send, chat->seq);
	g_autoptr(GString) body = g_string_new("{\"events\":[");
	auto_json json_object *reply = NULL;

	json_each(item, json_get(chat->stop, "event_ids")) {
		const char *id = json_object_get_string(item);

		write_answer(body, id, json_get(chat->calls, id));
	}
	g_string_append(body, "]}");
	return client_call("POST", send, body->str, &reply, err) && watch(follow, NULL, chat, err);
}

static bool take_turn(struct chat *chat, const char *text, struct error *err)
{
	g_autofree char *path = g_strconcat(chat->session_path, "/messages", NULL);
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, "content", text);
	emit_object_end(body);
	if (!watch(path, body->str, chat, err))
		return false;
	while (json_text_is(chat->stop, "type", "requires_action")) {
		if (!answer_calls(chat, err))
			return false;
	}
	return true;
}

static bool converse(struct chat *chat, struct error *err)
{
	if (message)
		return take_turn(chat, message, err) &&
		       (json_text_is(chat->stop, "type", "end_turn") ||
			fail(err, ERR_INTERNAL, "%s",
			     json_text_is(chat->stop, "type", "refusal") ? "The model refused."
									 : ""));
	for (;;) {
		g_autofree char *line = ask("> ");

		if (!line)
			return true;
		if (*line && !take_turn(chat, line, err))
			return false;
	}
}

static bool create_session(const char *agent_id, json_object **out, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);
	auto_json json_object *page = NULL;

	if (!agent_id && !client_call("GET", "/v1/agents?order=asc&limit=1", NULL, &page, err))
		return false;
	agent_id = agent_id ?: json_get_text(page, "first_id");
	if (!agent_id)
		return fail(err, ERR_NOT_FOUND,
			    "The server has no agent. Add a file to agents/, and "
			    "run `managed-agents reload`.");
	emit_object(body, NULL);
	emit_text(body, "agent", agent_id);
	emit_object_end(body);
	return client_call("POST", "/v1/sessions", body->str, out, err);
}

static bool run(char **operands, struct error *err)
{
	auto_json json_object *session = NULL;

	if (!create_session(operands[0], &session, err))
		return false;

	g_autofree char *path = g_strconcat("/v1/sessions/", json_get_text(session, "id"), NULL);
	auto_json json_object *calls = json_object_new_object();
	struct chat chat = { .session_path = path, .calls = calls };

	terminal_print(stderr, "Session %s\n", json_get_text(session, "id"));

	bool ok = converse(&chat, err);

	json_object_put(chat.stop);
	return ok;
}

const struct command chat_command = {
	.name = "chat",
	.operands = "[AGENT_ID]",
	.summary = "Talk to an agent in a new session",
	.options = options,
	.takes = TAKES_SERVER,
	.run = run,
};
