/* commands.h - the commands and groups that root.c lists, each from the file of its name. */
#pragma once

#include "cli/command.h"

extern const struct command api_command;
extern const struct command api_keys_command;
extern const struct command budgets_command;
extern const struct command chat_command;
extern const struct command completion_command;
extern const struct command doctor_command;
extern const struct command environments_command;
extern const struct command files_command;
extern const struct command init_command;
extern const struct command list_command;
extern const struct command logs_command;
extern const struct command memory_command;
extern const struct command presets_command;
extern const struct command providers_command;
extern const struct command reload_command;
extern const struct command runner_command;
extern const struct command runs_command;
extern const struct command search_command;
extern const struct command secrets_command;
extern const struct command session_command;
extern const struct command settings_command;
extern const struct command skills_command;
extern const struct command start_command;
extern const struct command snapshots_command;
extern const struct command storage_command;
extern const struct command template_command;
extern const struct command usage_command;
extern const struct command workspace_command;
