#include "cli/view.h"

#include <string.h>
#include <unistd.h>

#include "cli/terminal.h"

/* One long title must not push every other column off the screen. The last column is not cut. */
enum { MAX_CELL_CHARACTERS = 60 };

static gboolean wants_json;

const GOptionEntry view_options[] = {
	{ "json", 0, 0, G_OPTION_ARG_NONE, &wants_json, "Print JSON", NULL },
	{ 0 },
};

bool view_wants_json(void)
{
	return wants_json;
}

json_object *view_value_at(json_object *object, const char *path)
{
	g_auto(GStrv) keys = g_strsplit(path, ".", -1);

	for (char **key = keys; *key; key++)
		object = json_get(object, *key);
	return object;
}

static enum style style_of(const struct column *column, const char *text)
{
	static const char *const good[] = { "active", "busy", "ok", "running", "completed", NULL };
	static const char *const notable[] = {
		"drained", "draining", "queued", "requires_action", "rescheduling", "waiting", NULL
	};
	static const char *const bad[] = { "down",    "error",	    "failed",	 "failing",
					   "missing", "terminated", "timed_out", NULL };

	if (!column->is_status)
		return STYLE_PLAIN;
	if (g_strv_contains(good, text))
		return STYLE_GOOD;
	if (g_strv_contains(notable, text))
		return STYLE_NOTICE;
	return g_strv_contains(bad, text) ? STYLE_BAD : STYLE_PLAIN;
}

/* On one line, so that a value cannot pass for another row. The caller owns it. */
static char *format_cell(const struct column *column, json_object *object, bool for_person)
{
	json_object *value = view_value_at(object, column->path);
	formatter *format = value && for_person && column->format ? column->format : format_plain;

	return g_strdelimit(format(value), "\n\t", ' ');
}

static void print_separated(const struct column *columns, json_object *rows)
{
	g_autoptr(GString) out = g_string_new(NULL);

	json_each(row, rows) {
		for (const struct column *column = columns; column->label; column++) {
			g_autofree char *cell = format_cell(column, row, false);

			g_string_append_printf(out, "%s%c", cell, column[1].label ? '\t' : '\n');
		}
	}
	terminal_print(stdout, "%s", out->str);
}

static char *format_short_cell(const struct column *column, json_object *row)
{
	g_autofree char *cell = format_cell(column, row, true);

	if (!column[1].label || g_utf8_strlen(cell, -1) <= MAX_CELL_CHARACTERS)
		return g_steal_pointer(&cell);
	*g_utf8_offset_to_pointer(cell, MAX_CELL_CHARACTERS - 3) = '\0';
	return g_strconcat(cell, "...", NULL);
}

static void print_aligned(const struct column *columns, json_object *rows)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);

	for (const struct column *column = columns; column->label; column++)
		g_ptr_array_add(cells, g_ascii_strup(column->label, -1));

	const unsigned count = cells->len;
	g_autofree int *widths = g_new0(int, count);

	json_each(row, rows) {
		for (unsigned i = 0; i < count; i++)
			g_ptr_array_add(cells, format_short_cell(&columns[i], row));
	}
	for (unsigned i = 0; i < cells->len; i++)
		widths[i % count] = MAX(widths[i % count], terminal_width_of(cells->pdata[i]));
	for (unsigned i = 0; i < cells->len; i++) {
		const struct column *column = &columns[i % count];
		const char *cell = cells->pdata[i];

		terminal_print_styled(stdout, i < count ? STYLE_STRONG : style_of(column, cell),
				      "%s", cell);
		if (column[1].label)
			terminal_print(stdout, "%*s",
				       widths[i % count] - terminal_width_of(cell) + 2, "");
		else
			terminal_print(stdout, "\n");
	}
}

void view_table(const struct column *columns, json_object *rows, const char *when_empty)
{
	if (wants_json)
		terminal_print_json(rows, true);
	else if (!isatty(STDOUT_FILENO))
		print_separated(columns, rows);
	else if (json_count(rows))
		print_aligned(columns, rows);
	else
		terminal_print(stderr, "%s\n", when_empty);
}

void view_details(const struct column *columns, json_object *object)
{
	int width = 0;

	if (wants_json) {
		terminal_print_json(object, true);
		return;
	}
	for (const struct column *column = columns; column->label; column++)
		width = MAX(width, (int)strlen(column->label));
	for (const struct column *column = columns; column->label; column++) {
		g_autofree char *text = format_cell(column, object, true);

		if (!*text)
			continue;
		terminal_print_styled(stdout, STYLE_STRONG, "%s:", column->label);
		terminal_print(stdout, "%*s", width - (int)strlen(column->label) + 1, "");
		terminal_print_styled(stdout, style_of(column, text), "%s", text);
		terminal_print(stdout, "\n");
	}
}

void view_result(json_object *object, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	g_autofree char *line = g_strdup_vprintf(fmt, args);
	va_end(args);
	if (wants_json)
		terminal_print_json(object, true);
	else
		terminal_print(stdout, "%s\n", line);
}
