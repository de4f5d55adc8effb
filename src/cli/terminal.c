#include "cli/terminal.h"

#include <string.h>
#include <unistd.h>

static const char *const style_codes[] = {
	[STYLE_STRONG] = "1",  [STYLE_FAINT] = "2", [STYLE_GOOD] = "32",
	[STYLE_NOTICE] = "33", [STYLE_BAD] = "31",
};

bool terminal_is_screen(FILE *stream)
{
	return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static bool is_unsafe(gunichar c)
{
	bool is_control = c < 0x20 ? c != '\n' && c != '\t' : c >= 0x7f && c < 0xa0;
	bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);

	return is_control || reorders;
}

static bool is_unsafe_or_invisible(gunichar c)
{
	return is_unsafe(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
}

/* Appends valid UTF-8, dropping the characters that `is_chosen` or else spelling them out. */
static void append_filtered(GString *out, const char *text, size_t size,
			    bool (*is_chosen)(gunichar), bool spell)
{
	const char *kept = text, *end = text + size;

	for (const char *at = text; at < end; at = g_utf8_next_char(at)) {
		if (g_ascii_isprint(*at) || !is_chosen(g_utf8_get_char(at)))
			continue;
		g_string_append_len(out, kept, at - kept);
		kept = g_utf8_next_char(at);
		if (spell)
			g_string_append_printf(out, "\\u%04x", g_utf8_get_char(at));
	}
	g_string_append_len(out, kept, end - kept);
}

static void write_out(FILE *stream, const GString *text)
{
	fwrite(text->str, 1, text->len, stream);
	fflush(stream);
}

int terminal_width_of(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	int width = 0;

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		if (!is_unsafe(c) && !g_unichar_iszerowidth(c))
			width += g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

void terminal_print_styled(FILE *stream, enum style style, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	g_autofree char *bytes = g_strdup_vprintf(fmt, args);
	va_end(args);
	g_autofree char *text = g_utf8_make_valid(bytes, -1);
	g_autoptr(GString) out = g_string_new(NULL);
	bool in_colour = style && !*(g_getenv("NO_COLOR") ?: "") && terminal_is_screen(stream);

	if (in_colour)
		g_string_append_printf(out, "\033[%sm", style_codes[style]);
	append_filtered(out, text, strlen(text), is_unsafe, false);
	if (in_colour)
		g_string_append(out, "\033[0m");
	write_out(stream, out);
}

void terminal_print_error(const struct error *err)
{
	if (!*err->message)
		return;
	terminal_print_styled(stderr, STYLE_BAD, "Error:");
	terminal_print(stderr, " %s\n", err->message);
}

void terminal_print_json(json_object *value, bool indented)
{
	int layout = indented ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : 0;
	g_autofree char *text = g_utf8_make_valid(
		json_object_to_json_string_ext(value, JSON_TEXT_FLAGS | layout), -1);
	g_autoptr(GString) out = g_string_new(NULL);

	append_filtered(out, text, strlen(text), is_unsafe, true);
	write_out(stdout, g_string_append_c(out, '\n'));
}

char *terminal_reveal(const char *text, size_t size)
{
	GString *out = g_string_new(NULL);

	append_filtered(out, text, size, is_unsafe_or_invisible, true);
	return g_string_free(out, false);
}

bool terminal_check_output(struct error *err)
{
	return !ferror(stdout) || fail(err, ERR_INTERNAL, "The output could not all be written.");
}
