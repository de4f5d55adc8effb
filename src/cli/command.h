/* command.h - the commands of `managed-agents`, as a table. */
#pragma once

#include "base/error.h"

enum { DEFAULT_PORT = 3000 };

struct command {
	const char *name;
	const char *operand; /* the name of its one optional argument, or NULL if it takes none */
	const char *summary;
	const GOptionEntry *options;
	bool calls_api; /* so it also takes the options in client.h */
	/* `operand` may be NULL. An error with an empty message has been reported already. */
	bool (*run)(const char *operand, struct error *err);
};

extern const struct command init_command, start_command, list_command, reload_command, chat_command,
	secrets_command;
