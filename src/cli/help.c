#include "cli/help.h"

#include <string.h>

#include "cli/terminal.h"

enum { PAGE_COLUMNS = 80, COMMAND_COLUMN = 17, OPTION_COLUMN = 28 };

char *help_synopsis(const struct command *command, const char *path)
{
	return g_strconcat(path, command->operands ? " " : "", command->operands ?: "",
			   command->subcommands ? " COMMAND" : "",
			   command->options || command->takes ? " [OPTION...]" : "", NULL);
}

char *help_option_name(const GOptionEntry *option)
{
	const char short_form[] = { '-', option->short_name, ',', ' ', 0 };

	return g_strconcat(option->short_name ? short_form : "", "--", option->long_name,
			   option->arg_description ? " " : "", option->arg_description, NULL);
}

/* The cursor is at `indent`, where every line after the first begins too. */
static void print_wrapped(FILE *stream, const char *text, int indent)
{
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	g_autoptr(GString) out = g_string_new(NULL);
	int column = indent;

	for (char **word = words; *word; word++) {
		int width = terminal_width_of(*word);

		if (word != words && column + 1 + width > PAGE_COLUMNS) {
			g_string_append_printf(out, "\n%*s", indent, "");
			column = indent;
		} else if (word != words) {
			g_string_append_c(out, ' ');
			column++;
		}
		g_string_append(out, *word);
		column += width;
	}
	terminal_print(stream, "%s\n", out->str);
}

static void print_heading(FILE *stream, const char *heading)
{
	terminal_print(stream, "\n");
	terminal_print_styled(stream, STYLE_STRONG, "%s:", heading);
	terminal_print(stream, "\n");
}

static void print_entry(FILE *stream, const char *name, const char *text, int column)
{
	if ((int)strlen(name) + 4 > column)
		terminal_print(stream, "  %s\n%*s", name, column, "");
	else
		terminal_print(stream, "  %-*s", column - 2, name);
	print_wrapped(stream, text, column);
}

static void print_options(FILE *stream, const struct command *command)
{
	g_autoptr(GArray) options = command_options(command);

	if (options->len)
		print_heading(stream, "Options");
	for (unsigned i = 0; i < options->len; i++) {
		const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);
		g_autofree char *name = help_option_name(option);
		g_autofree char *aligned =
			g_strconcat(option->short_name ? "" : "    ", name, NULL);

		print_entry(stream, aligned, option->description, OPTION_COLUMN);
	}
}

static void print_examples(FILE *stream, const char *examples)
{
	g_auto(GStrv) lines = g_strsplit(examples, "\n", -1);

	print_heading(stream, "Examples");
	for (char **line = lines; *line; line++)
		terminal_print_styled(stream, **line == '#' ? STYLE_FAINT : STYLE_PLAIN, "  %s\n",
				      *line);
}

void help_print(FILE *stream, const struct command *command, const char *path)
{
	g_auto(GStrv) paragraphs = g_strsplit(command->description ?: "", "\n", -1);
	g_autofree char *synopsis = help_synopsis(command, path);

	terminal_print_styled(stream, STYLE_STRONG, "Usage:");
	terminal_print(stream, " %s\n\n%s.\n", synopsis, command->summary);
	for (char **paragraph = paragraphs; *paragraph; paragraph++) {
		terminal_print(stream, "\n");
		print_wrapped(stream, *paragraph, 0);
	}
	if (command->subcommands)
		print_heading(stream, "Commands");
	command_each(child, command)
		print_entry(stream, child->name, child->summary, COMMAND_COLUMN);
	print_options(stream, command);
	if (command->examples)
		print_examples(stream, command->examples);
	if (command->subcommands)
		terminal_print(stream, "\n`%s COMMAND --help` describes a command.\n", path);
}
