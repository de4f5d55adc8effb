#include "cli/commands/commands.h"

static const struct command *const commands[] = {
	&init_command,
	&start_command,
	&list_command,
	&reload_command,
	&chat_command,
	&environments_command,
	&workspace_command,
	&template_command,
	&secrets_command,
	&completion_command,
	NULL,
};

const struct command root_command = {
	.name = PROGRAM_NAME,
	.summary = "Run AI agents on your own machine",
	.description = "Without a command, it runs `start`. `--version` prints the version.",
	.examples = "managed-agents init my-agents\n"
		    "managed-agents start --workspace my-agents\n"
		    "managed-agents chat",
	.subcommands = commands,
};
