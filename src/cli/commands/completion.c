#include "base/embed.h"
#include "cli/commands/commands.h"
#include "cli/manual.h"
#include "cli/terminal.h"

EMBED(bash_function, "conf/completion.bash");

/* Two rows of the tables that conf/completion.bash reads. */
static void write_rows(const struct command *command, const char *path, GString *out)
{
	g_autoptr(GArray) options = command_options(command);
	g_autoptr(GString) valued = g_string_new(" ");

	g_string_append_printf(out, "_managed_agents_words['%s']='", path);
	command_each(child, command)
		g_string_append_printf(out, "%s ", child->name);
	for (unsigned i = 0; i < options->len; i++) {
		const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);

		g_string_append_printf(out, "--%s ", option->long_name);
		if (option->arg_description)
			g_string_append_printf(valued, "--%s ", option->long_name);
		if (option->arg_description && option->short_name)
			g_string_append_printf(valued, "-%c ", option->short_name);
	}
	g_string_append_printf(out, "--help'\n_managed_agents_valued['%s']='%s'\n", path,
			       valued->str);
}

static bool run_bash(char **operands, struct error *err)
{
	g_autoptr(GString) script = g_string_new(bash_function);

	command_walk(write_rows, script);
	terminal_print(stdout, "%s", script->str);
	return true;
}

static bool run_man(char **operands, struct error *err)
{
	g_autoptr(GString) page = g_string_new(NULL);

	manual_write(page);
	terminal_print(stdout, "%s", page->str);
	return true;
}

static const struct command bash = {
	.name = "bash",
	.summary = "Print the script that completes commands and options in bash",
	.examples = "source <(managed-agents completion bash)",
	.run = run_bash,
};

static const struct command man = {
	.name = "man",
	.summary = "Print the manual page",
	.examples = "managed-agents completion man | man -l -",
	.run = run_man,
};

const struct command completion_command = {
	.name = "completion",
	.summary = "Print shell completion or the manual page",
	.description = "`make install` installs both.",
	SUBCOMMANDS(&bash, &man),
};
