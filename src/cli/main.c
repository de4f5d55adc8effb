/* Finds the command that the arguments name, parses the rest for it, and reports how it ended. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "cli/call.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/help.h"
#include "cli/suggest.h"
#include "cli/terminal.h"

struct invocation {
	const struct command *command;
	GString *path; /* "managed-agents session tail" */
	char **rest;   /* the arguments after those */
	bool wants_help;
};

static bool is_any(const char *argument, const char *long_form, const char *short_form)
{
	return argument && (!strcmp(argument, long_form) || !strcmp(argument, short_form));
}

static void descend(struct invocation *invocation, const struct command *command)
{
	invocation->command = command;
	g_string_append_printf(invocation->path, " %s", command->name);
}

static bool fail_unknown_command(const struct command *group, const char *name, struct error *err)
{
	struct suggestion suggestion = { .typed = name };

	if (*name == '-')
		return fail_usage(err, "A command must come before the options.");
	command_each(child, group)
		suggestion_consider(&suggestion, child->name);
	if (!suggestion.best)
		return fail_usage(err, "There is no command %s.", name);
	return fail_usage(err, "There is no command %s. Did you mean %s?", name, suggestion.best);
}

static bool find_command(struct invocation *invocation, struct error *err)
{
	const char *first = *invocation->rest;

	if (!first || (*first == '-' && !is_any(first, "--help", "-h")))
		descend(invocation, &start_command);
	for (; invocation->command->subcommands && *invocation->rest; invocation->rest++) {
		const char *word = *invocation->rest;
		const struct command *child = command_find(invocation->command, word);

		if (child)
			descend(invocation, child);
		else if (is_any(word, "--help", "-h") || !strcmp(word, "help"))
			invocation->wants_help = true;
		else
			return fail_unknown_command(invocation->command, word, err);
	}
	return true;
}

static bool fail_unknown_option(const GOptionEntry *options, char **arguments,
				const GError *problem, struct error *err)
{
	for (; *arguments; arguments++) {
		if (!g_str_has_prefix(*arguments, "--"))
			continue;

		/* Without its value, which may be a key. */
		g_autofree char *name = g_strndup(*arguments + 2, strcspn(*arguments + 2, "="));
		struct suggestion suggestion = { .typed = name };

		for (const GOptionEntry *option = options; option->long_name; option++)
			suggestion_consider(&suggestion, option->long_name);
		if (!suggestion.best)
			return fail_usage(err, "There is no option --%s.", name);
		if (strcmp(suggestion.best, name) != 0)
			return fail_usage(err, "There is no option --%s. Did you mean --%s?", name,
					  suggestion.best);
	}
	return fail_usage(err, "%s.", problem->message);
}

/* Stores each option where its entry says. The caller owns *operands, which may stay NULL. */
static bool parse_options(struct invocation *invocation, char ***operands, struct error *err)
{
	g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
	g_autoptr(GArray) options = command_options(invocation->command);
	g_autoptr(GError) problem = NULL;
	g_auto(GStrv) argv = g_strdupv(invocation->rest - 1); /* the parser skips the first */
	gboolean wants_help = false;
	const GOptionEntry common[] = {
		{ "help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, NULL, NULL },
		{ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, operands, NULL, NULL },
	};
	const GOptionEntry *all =
		(GOptionEntry *)g_array_append_vals(options, common, G_N_ELEMENTS(common))->data;

	g_option_context_set_help_enabled(parser, false);
	g_option_context_add_main_entries(parser, all, NULL);
	if (g_option_context_parse_strv(parser, &argv, &problem)) {
		invocation->wants_help |= wants_help;
		return true;
	}
	if (g_error_matches(problem, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
		return fail_unknown_option(all, invocation->rest, problem, err);
	return fail_usage(err, "%s.", problem->message);
}

/* Gives each operand that the command names a place. The caller owns only the array. */
static bool match_operands(const struct command *command, char **given, char ***out,
			   struct error *err)
{
	g_auto(GStrv) names = g_strsplit(command->operands ?: "", " ", -1);
	unsigned named = g_strv_length(names), count = given ? g_strv_length(given) : 0;
	unsigned most = named && strstr(names[named - 1], "...") ? MAX(named, count) : named;
	g_autofree char **operands = g_new0(char *, most + 1);

	if (count > most)
		return fail_usage(err, "Unexpected argument %s.", given[most]);
	if (count < most && *names[count] != '[')
		return fail_usage(err, "%s is missing.", names[count]);
	for (unsigned i = 0; i < count; i++) {
		if (!*given[i])
			return fail_usage(err, "%s is empty.", names[MIN(i, named - 1)]);
		operands[i] = given[i];
	}
	*out = g_steal_pointer(&operands);
	return true;
}

static bool invoke(struct invocation *invocation, struct error *err)
{
	g_auto(GStrv) given = NULL;
	g_autofree char **operands = NULL;

	if (is_any(*invocation->rest, "--version", "-V")) {
		terminal_print(stdout, "%s\n", PACKAGE_STRING);
		return true;
	}
	if (!find_command(invocation, err) || !parse_options(invocation, &given, err))
		return false;

	const struct command *command = invocation->command;

	if (invocation->wants_help) {
		help_print(stdout, command, invocation->path->str);
		return true;
	}
	if (command->subcommands) {
		help_print(stderr, command, invocation->path->str);
		return fail_usage(err, "%s", "");
	}
	if (!match_operands(command, given, &operands, err))
		return false;
	return command->call ? call_run(command->call, operands, NULL, err)
			     : command->run(operands, err);
}

int main(int argc, char **argv)
{
	g_autoptr(GString) path = g_string_new(PROGRAM_NAME);
	struct invocation invocation = { .command = &root_command, .path = path, .rest = argv + 1 };
	struct error err;

	setlocale(LC_CTYPE, "");
	if (invoke(&invocation, &err) && terminal_check_output(&err))
		return EXIT_SUCCESS;

	int status = exit_status_of(&err);

	terminal_print_error(&err);
	if (status != EXIT_USAGE || !*err.message)
		return status;
	if (argv[1] && *argv[1] == '-' && invocation.command == &start_command)
		terminal_print(stderr,
			       "Options that come before any command are those of start.\n");
	terminal_print(stderr, "See `%s --help`.\n", path->str);
	return status;
}
