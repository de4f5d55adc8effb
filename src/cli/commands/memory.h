/* memory.h - the commands of the `memory` group that have a file to themselves. */
#pragma once

#include "cli/command.h"

#define MEMORY_STORE_PATH "/v1/memory_stores/{}"

/* memory_contents.c */
extern const struct command memory_ls_command, memory_read_command, memory_write_command,
	memory_move_command, memory_remove_command, memory_history_command, memory_restore_command,
	memory_redact_command;
