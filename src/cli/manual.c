#include "cli/manual.h"

#include "cli/exit_status.h"
#include "cli/help.h"

static const char *const variables[][2] = {
	{ "MANAGED_AGENTS_URL", "The server that commands call, unless --url or --port is given." },
	{ "MANAGED_AGENTS_API_KEY", "The key that commands send, and that `start` accepts." },
	{ "MANAGED_AGENTS_HOME", "Where the list of workspaces is kept (~/.managed-agents)." },
	{ "MANAGED_AGENTS_SECRET_KEY", "What stored secrets are sealed with, in place of a file." },
	{ "NO_COLOR", "Turns colour off." },
};

/* Writes a line of text so that roff prints it as it is. */
static void write_line(GString *out, const char *request, const char *text)
{
	g_autoptr(GString) line = g_string_new(text);

	g_string_replace(line, "\\", "\\e", 0);
	g_string_replace(line, "-", "\\-", 0);
	g_string_replace(line, "'", "\\(aq", 0);
	g_string_replace(line, "\"", "\\(dq", 0);
	g_string_replace(line, "`", "\\(ga", 0);
	g_string_replace(line, "~", "\\(ti", 0);
	g_string_append_printf(out, "%s\\&%s\n", request, line->str);
}

static void write_lines(GString *out, const char *request, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);

	for (char **line = lines; *line; line++)
		write_line(out, request, *line);
}

static void write_entry(GString *out, const char *name, const char *text)
{
	write_line(out, ".TP\n.B ", name);
	write_line(out, "", text);
}

static void write_command(const struct command *command, const char *path, GString *out)
{
	g_autofree char *synopsis = help_synopsis(command, path);
	g_autofree char *summary = g_strconcat(command->summary, ".", NULL);
	g_autoptr(GArray) options = command_options(command);

	write_line(out, command == &root_command ? ".SH SYNOPSIS\n.B " : ".SS ", synopsis);
	write_line(out, command == &root_command ? ".SH DESCRIPTION\n" : "", summary);
	write_lines(out, ".PP\n", command->description);
	for (unsigned i = 0; i < options->len; i++) {
		const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);
		g_autofree char *name = help_option_name(option);

		write_entry(out, name, option->description);
	}
	if (command->examples) {
		g_string_append(out, ".PP\n.RS 4\n.EX\n");
		write_lines(out, "", command->examples);
		g_string_append(out, ".EE\n.RE\n");
	}
	if (command == &root_command)
		g_string_append(out, ".SH COMMANDS\n");
}

void manual_write(GString *out)
{
	g_string_append(out, ".TH MANAGED-AGENTS 1 \"\" \"" PACKAGE_STRING "\"\n.nh\n.ad l\n"
			     ".SH NAME\nmanaged-agents \\- a self-hosted runtime for AI agents\n");
	command_walk(write_command, out);
	g_string_append(out, ".SH EXIT STATUS\n");
	for (const struct exit_meaning *row = exit_meanings; row->meaning; row++) {
		g_autofree char *status = g_strdup_printf("%d", row->status);

		write_entry(out, status, row->meaning);
	}
	g_string_append(out, ".SH ENVIRONMENT\n");
	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		write_entry(out, variables[i][0], variables[i][1]);
}
