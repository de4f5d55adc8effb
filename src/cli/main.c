#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/client.h"
#include "cli/command.h"
#include "cli/terminal.h"

enum { EXIT_USAGE = 2 };

static const struct command *const commands[] = {
	&init_command, &start_command,	 &list_command, &reload_command,
	&chat_command, &secrets_command, NULL,
};

static void print_help(void)
{
	puts("Usage: managed-agents COMMAND [OPTION...]\n\nCommands:");
	for (const struct command *const *command = commands; *command; command++)
		printf("  %-8s %s\n", (*command)->name, (*command)->summary);
	puts("\n`managed-agents COMMAND --help` lists a command's options. The default is `start`.");
}

static const struct command *find_command(const char *name)
{
	const struct command *const *command = commands;

	while (*command && strcmp((*command)->name, name) != 0)
		command++;
	return *command;
}

/* argv[0] is the command's name. */
static int run(const struct command *command, int argc, char **argv)
{
	g_autofree char *name = g_strconcat("managed-agents ", command->name, NULL);
	g_autoptr(GOptionContext) parser = g_option_context_new(command->operand);
	g_autoptr(GError) problem = NULL;
	struct error err;

	g_set_prgname(name);
	g_option_context_set_summary(parser, command->summary);
	if (command->options)
		g_option_context_add_main_entries(parser, command->options, NULL);
	if (command->calls_api)
		g_option_context_add_main_entries(parser, client_options, NULL);
	if (!g_option_context_parse(parser, &argc, &argv, &problem) ||
	    argc > (command->operand ? 2 : 1)) {
		terminal_print(stderr, "Error: %s%s. See `%s --help`.\n",
			       problem ? problem->message : "Unexpected argument ",
			       problem ? "" : argv[argc - 1], name);
		return EXIT_USAGE;
	}
	if (command->run(argc > 1 ? argv[1] : NULL, &err))
		return EXIT_SUCCESS;
	if (*err.message)
		terminal_print(stderr, "Error: %s\n", err.message);
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	const char *first = argc > 1 ? argv[1] : "-";

	setlocale(LC_CTYPE, "");
	if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
		print_help();
		return EXIT_SUCCESS;
	}
	if (!strcmp(first, "--version") || !strcmp(first, "-V")) {
		puts(PACKAGE_STRING);
		return EXIT_SUCCESS;
	}
	if (*first == '-')
		return run(&start_command, argc, argv);
	if (find_command(first))
		return run(find_command(first), argc - 1, argv + 1);
	terminal_print(stderr, "Error: There is no command %s. See `managed-agents --help`.\n",
		       first);
	return EXIT_USAGE;
}
