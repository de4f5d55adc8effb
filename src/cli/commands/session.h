/* session.h - the commands of the `session` group that have a file to themselves. */
#pragma once

#include "cli/command.h"

/* session_events.c */
extern const struct command session_tail_command, session_logs_command, session_inspect_command;
/* session_calls.c */
extern const struct command session_pending_command, session_approve_command, session_deny_command;
/* files.c */
extern const struct command session_outputs_command;
/* session_fork.c */
extern const struct command session_fork_command;
