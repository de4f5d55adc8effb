#include "cli/command.h"

#include <string.h>

#include "cli/server_address.h"
#include "cli/view.h"

const struct command *command_find(const struct command *group, const char *name)
{
	command_each(child, group) {
		if (!strcmp(child->name, name))
			return child;
	}
	return NULL;
}

static void add_options(GArray *all, const GOptionEntry *options)
{
	for (; options && options->long_name; options++)
		g_array_append_vals(all, options, 1);
}

GArray *command_options(const struct command *command)
{
	GArray *all = g_array_new(true, true, sizeof(GOptionEntry));

	add_options(all, command->options);
	if (command->takes & TAKES_JSON)
		add_options(all, view_options);
	if (command->takes & TAKES_SERVER)
		add_options(all, server_address_options);
	return all;
}

static void walk(const struct command *command, const char *path, command_visitor *visit,
		 GString *out)
{
	visit(command, path, out);
	command_each(child, command) {
		g_autofree char *child_path = g_strconcat(path, " ", child->name, NULL);

		walk(child, child_path, visit, out);
	}
}

void command_walk(command_visitor *visit, GString *out)
{
	walk(&root_command, PROGRAM_NAME, visit, out);
}
