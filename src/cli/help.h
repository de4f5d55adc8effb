/* help.h - what `--help` prints. */
#pragma once

#include <stdio.h>

#include "cli/command.h"

/* `path` is what a user types to run the command. */
void help_print(FILE *stream, const struct command *command, const char *path);

/* "managed-agents chat [AGENT_ID] [OPTION...]". The caller owns it. */
char *help_synopsis(const struct command *command, const char *path);
/* "-p, --port PORT". The caller owns it. */
char *help_option_name(const GOptionEntry *option);
