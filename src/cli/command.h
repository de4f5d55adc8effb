/*
 * command.h - the commands of `managed-agents`, as a tree of tables.
 *
 * Parsing, help, suggestions, completion and the manual page all read it, so they cannot disagree.
 */
#pragma once

#include "base/error.h"

#define PROGRAM_NAME "managed-agents"

/* Options that many commands share. */
enum shared_options {
	TAKES_SERVER = 1 << 0, /* --url, --port and --api-key: see server_address.h */
	TAKES_JSON = 1 << 1,   /* --json: see view.h */
	TAKES_API = TAKES_SERVER | TAKES_JSON,
};

/* Has one of `subcommands`, `call` and `run`. */
struct command {
	const char *name;
	const char *operands;	 /* such as "ID [NAME]" or "PATH...", which says how many */
	const char *summary;	 /* one line, without a full stop */
	const char *description; /* paragraphs, with "\n" between them; may be NULL */
	const char *examples;	 /* command lines and "# comments", with "\n" between them */
	/* Text is G_OPTION_ARG_FILENAME, which takes the bytes as they are in any locale. */
	const GOptionEntry *options;
	unsigned takes; /* bits of enum shared_options */

	const struct command *const *subcommands;
	const struct call *call; /* see call.h */
	/* An operand that was left out is NULL. See exit_status.h for what a failure becomes. */
	bool (*run)(char **operands, struct error *err);
};

/* clang-format off */
#define SUBCOMMANDS(...) .subcommands = (const struct command *const[]){ __VA_ARGS__, NULL }
#define command_each(child, group) \
	for (const struct command *const *child##_at = (group)->subcommands, *child; \
	     child##_at && (child = *child##_at); child##_at++)
/* clang-format on */

extern const struct command root_command;

const struct command *command_find(const struct command *group, const char *name);
/* Its own options and the shared ones, as GOptionEntry. The caller owns the array. */
GArray *command_options(const struct command *command);

/* `path` is what a user types to run it: "managed-agents session tail". */
typedef void command_visitor(const struct command *command, const char *path, GString *out);
/* Visits every group and command, parents first. */
void command_walk(command_visitor *visit, GString *out);
