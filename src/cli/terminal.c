#include "cli/terminal.h"

void terminal_print(FILE *stream, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	g_autofree char *bytes = g_strdup_vprintf(fmt, args);
	va_end(args);
	g_autofree char *text = g_utf8_make_valid(bytes, -1);

	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		if (!g_unichar_iscntrl(g_utf8_get_char(at)) || *at == '\n' || *at == '\t')
			fwrite(at, 1, g_utf8_next_char(at) - at, stream);
	}
	fflush(stream);
}

static int width_of(const char *text)
{
	int width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

void terminal_print_table(const GPtrArray *cells, unsigned columns)
{
	g_autofree int *widths = g_new0(int, columns);
	g_autoptr(GString) table = g_string_new(NULL);

	for (unsigned i = 0; i < cells->len; i++)
		widths[i % columns] = MAX(widths[i % columns], width_of(cells->pdata[i]));
	for (unsigned i = 0; i < cells->len; i++) {
		g_autofree char *cell = g_strdelimit(g_strdup(cells->pdata[i]), "\n\t", ' ');

		if (i % columns == columns - 1)
			g_string_append_printf(table, "%s\n", cell);
		else
			g_string_append_printf(table, "%s%*s  ", cell,
					       widths[i % columns] - width_of(cell), "");
	}
	terminal_print(stdout, "%s", table->str);
}
