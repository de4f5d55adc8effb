#include "cli/chat/narrator.h"

#include <string.h>

#include "cli/terminal.h"
#include "core/content.h"

enum {
	MAX_RESULT_LINES = 12,
	MAX_RESULT_COLUMNS = 160,
	MAX_KEPT_OUTPUT_BYTES = 1 << 20,
	ANCHOR_BYTES = 200
};

#define INDENT "    "

static bool is_mid_line(const struct preview *preview)
{
	const GString *shown = preview->shown;

	return shown && shown->len && shown->str[shown->len - 1] != '\n';
}

static void forget(struct preview *preview)
{
	if (preview->shown)
		g_string_free(preview->shown, true);
	g_free(preview->id);
	*preview = (struct preview){ 0 };
}

void narrator_clear(struct narrator *narrator)
{
	if (narrator->reply.shown && narrator->reply.shown->len)
		terminal_print(stdout, "\n");
	if (is_mid_line(&narrator->output))
		terminal_print(stderr, "\n");
	forget(&narrator->reply);
	forget(&narrator->output);
}

static void focus(struct narrator *narrator, struct preview *preview, const char *id)
{
	if (preview->shown && !g_strcmp0(preview->id, id))
		return;
	narrator_clear(narrator);
	*preview = (struct preview){ g_strdup(id), g_string_new(NULL) };
}

static void add_to_reply(struct narrator *narrator, const char *text)
{
	terminal_print(stdout, "%s", text);
	g_string_append(narrator->reply.shown, text);
}

static void tell_delta(struct narrator *narrator, json_object *event)
{
	focus(narrator, &narrator->reply, json_get_text(event, "event_id"));
	add_to_reply(narrator,
		     json_get_text(json_get(json_get(event, "delta"), "content"), "text") ?: "");
}

static void tell_message(struct narrator *narrator, json_object *event)
{
	g_autoptr(GString) text = g_string_new(NULL);

	content_append_text(text, json_get(event, "content"));
	focus(narrator, &narrator->reply, json_get_text(event, "id"));
	if (g_str_has_prefix(text->str, narrator->reply.shown->str))
		add_to_reply(narrator, text->str + narrator->reply.shown->len);
	narrator_clear(narrator);
}

char *narrator_describe_call(json_object *call)
{
	json_object *input = json_get(call, "input");
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "[%s] ", json_get_text(call, "name") ?: "");
	if (json_text_is(call, "name", "bash") && json_get_text(input, "command") &&
	    json_object_object_length(input) == 1)
		json_append_text(text, input, "command");
	else
		g_string_append(text, json_object_to_json_string_ext(input, JSON_TEXT_FLAGS));
	return terminal_reveal(text->str, text->len);
}

static void tell_call(struct narrator *narrator, json_object *event)
{
	g_autofree char *call = narrator_describe_call(event);

	narrator_clear(narrator);
	terminal_print_styled(stderr, STYLE_STRONG, "%s\n", call);
}

static void tell_output(struct narrator *narrator, json_object *event)
{
	struct preview *output = &narrator->output;
	g_autoptr(GString) indented = g_string_new(NULL);

	focus(narrator, output, json_get_text(event, "tool_use_id"));
	/* No result is this long, so only the end is of use in matching it. */
	if (output->shown->len > MAX_KEPT_OUTPUT_BYTES)
		g_string_erase(output->shown, 0, MAX_KEPT_OUTPUT_BYTES / 2);
	for (const char *at = json_get_text(event, "delta") ?: ""; *at; at++) {
		if (!is_mid_line(output))
			g_string_append(indented, INDENT);
		g_string_append_c(indented, *at);
		g_string_append_c(output->shown, *at);
	}
	terminal_print_styled(stderr, STYLE_FAINT, "%s", indented->str);
}

static void print_excerpt(const char *text, bool is_mid_line)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", MAX_RESULT_LINES + 1);

	if (is_mid_line && !*text)
		terminal_print(stderr, "\n");
	for (unsigned i = 0; lines[i] && (*lines[i] || lines[i + 1]); i++) {
		g_autofree char *line = g_utf8_substring(
			lines[i], 0, MIN(g_utf8_strlen(lines[i], -1), MAX_RESULT_COLUMNS));

		terminal_print_styled(stderr, STYLE_FAINT, "%s%s\n",
				      !i && is_mid_line ? "" : INDENT,
				      i < MAX_RESULT_LINES ? line : "...");
	}
}

/* What a command printed after `shown`. Either of the two may have been shortened in the middle. */
static const char *find_rest(const char *printed, const GString *shown)
{
	const char *anchor = shown->str + shown->len - MIN(shown->len, (size_t)ANCHOR_BYTES);
	const char *found = g_strrstr(printed, anchor);

	if (g_str_has_prefix(printed, shown->str))
		return printed + shown->len;
	return found ? found + strlen(anchor) : "";
}

/* Shows what the live output did not. */
static void tell_result(struct narrator *narrator, json_object *event)
{
	struct preview *output = &narrator->output;
	g_autoptr(GString) text = g_string_new(NULL);

	content_append_text(text, json_get(event, "content"));

	/* A failure's first line says how it failed, and is no part of what was printed. */
	int note_size = json_get_bool(event, "is_error") ? (int)strcspn(text->str, "\n") : 0;
	const char *printed = text->str + note_size + (note_size && text->str[note_size]);

	focus(narrator, output, json_get_text(event, "tool_use_id"));
	print_excerpt(find_rest(printed, output->shown), is_mid_line(output));
	forget(output);
	if (note_size)
		terminal_print_styled(stderr, STYLE_BAD, INDENT "%.*s\n", note_size, text->str);
}

static void tell_error(struct narrator *narrator, json_object *event)
{
	json_object *error = json_get(event, "error");
	bool is_retried = json_text_is(json_get(error, "retry_status"), "type", "retrying");

	narrator_clear(narrator);
	terminal_print_styled(stderr, is_retried ? STYLE_NOTICE : STYLE_BAD,
			      "%s:", is_retried ? "Retrying" : "Error");
	terminal_print(stderr, " %s\n", json_get_text(error, "message") ?: "");
}

void narrator_tell(struct narrator *narrator, json_object *event)
{
	static const struct {
		const char *type;
		void (*tell)(struct narrator *, json_object *);
	} tellers[] = {
		{ "event_delta", tell_delta },	      { "agent.message", tell_message },
		{ "agent.tool_use", tell_call },      { "agent.custom_tool_use", tell_call },
		{ "agent.tool_output", tell_output }, { "agent.tool_result", tell_result },
		{ "session.error", tell_error },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(tellers); i++) {
		if (json_text_is(event, "type", tellers[i].type))
			tellers[i].tell(narrator, event);
	}
}
