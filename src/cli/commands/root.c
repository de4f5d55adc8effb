#include "cli/commands/commands.h"

static const struct command *const commands[] = {
	&init_command,
	&start_command,
	&doctor_command,
	&list_command,
	&reload_command,
	&chat_command,
	&session_command,
	&files_command,
	&snapshots_command,
	&search_command,
	&settings_command,
	&environments_command,
	&skills_command,
	&memory_command,
	&workspace_command,
	&template_command,
	&providers_command,
	&presets_command,
	&storage_command,
	&usage_command,
	&budgets_command,
	&api_keys_command,
	&secrets_command,
	&runner_command,
	&runs_command,
	&logs_command,
	&api_command,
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
