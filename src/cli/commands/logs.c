#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"
#include "cli/view.h"

enum { MAX_LINES = 1000, POLL_INTERVAL_US = 500000 };

static char *level, *search;
static int line_count = 200;
static gboolean follows;

static const GOptionEntry options[] = {
	{ "follow", 'f', 0, G_OPTION_ARG_NONE, &follows, "Go on to print new lines", NULL },
	{ "limit", 'n', 0, G_OPTION_ARG_INT, &line_count, "Show the latest COUNT, up to 1000 (200)",
	  "COUNT" },
	{ "level", 0, 0, G_OPTION_ARG_FILENAME, &level,
	  "Only lines from this level up: debug, info, warn or error", "LEVEL" },
	{ "search", 'q', 0, G_OPTION_ARG_FILENAME, &search,
	  "Only lines with this text, such as a request's id", "TEXT" },
	{ 0 },
};

static void print_line(json_object *line)
{
	static const char *const extras[] = { "duration_ms", "request_id", "session_id", "run_id" };
	enum style style = json_text_is(line, "level", "error")	 ? STYLE_BAD
			   : json_text_is(line, "level", "warn") ? STYLE_NOTICE
								 : STYLE_PLAIN;
	g_autofree char *message = g_strdelimit(format_plain(json_get(line, "msg")), "\n", ' ');

	terminal_print_styled(stdout, STYLE_FAINT, "%s ", json_get_text(line, "time") ?: "");
	terminal_print_styled(stdout, style, "%-5s %-10s %s", json_get_text(line, "level") ?: "",
			      json_get_text(line, "process") ?: "", message);
	for (size_t i = 0; i < G_N_ELEMENTS(extras); i++) {
		if (json_get(line, extras[i]))
			terminal_print_styled(stdout, STYLE_FAINT, " %s=%s", extras[i],
					      json_object_get_string(json_get(line, extras[i])));
	}
	terminal_print(stdout, "\n");
}

/* Prints the lines that came after *last, which it replaces and the caller owns. */
static bool print_latest(int count, json_object **last, struct error *err)
{
	g_autoptr(GString) path = g_string_new(NULL);
	auto_json json_object *page = NULL;

	g_string_printf(path, "/v1/x/logs?limit=%d", count);
	client_add_query(path, "level", level);
	client_add_query(path, "q", search);
	client_add_query(path, "since", json_get_text(*last, "time"));
	if (!client_call("GET", path->str, NULL, &page, err))
		return false;

	json_object *lines = json_get(page, "data");
	size_t first = json_count(lines);

	while (first && !json_object_equal(json_item(lines, first - 1), *last))
		first--;
	if (*last && !first && json_get_bool(page, "has_more"))
		terminal_print_styled(stderr, STYLE_NOTICE,
				      "Lines came too fast to show them all.\n");
	for (size_t i = first; i < json_count(lines); i++) {
		json_object_put(*last);
		*last = json_object_get(json_item(lines, i));
		if (view_wants_json())
			terminal_print_json(*last, false);
		else
			print_line(*last);
	}
	return terminal_check_output(err);
}

static bool run(char **operands, struct error *err)
{
	auto_json json_object *last = NULL;

	if (line_count < 1 || line_count > MAX_LINES)
		return fail_usage(err, "--limit must be from 1 to %d.", MAX_LINES);
	if (!print_latest(line_count, &last, err))
		return false;
	while (follows) {
		g_usleep(POLL_INTERVAL_US);
		if (!print_latest(MAX_LINES, &last, err) && err->kind != ERR_UNAVAILABLE)
			return false;
	}
	return true;
}

const struct command logs_command = {
	.name = "logs",
	.summary = "Print the server's log",
	.description = "--follow waits out a restart of the server. --json prints a line for each.",
	.examples = "managed-agents logs --level warn\n"
		    "managed-agents logs --follow",
	.options = options,
	.takes = TAKES_API,
	.run = run,
};
