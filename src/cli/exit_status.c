#include "cli/exit_status.h"

#include <stdlib.h>

const struct exit_meaning exit_meanings[] = {
	{ EXIT_SUCCESS, NULL, "Success" },
	{ EXIT_FAILURE, NULL, "Any other failure, such as refused input or a failed check" },
	{ EXIT_USAGE, "usage", "The command line is wrong" },
	{ EXIT_NOT_FOUND, NULL, "What it names does not exist" },
	{ EXIT_DENIED, NULL, "The API key is missing, wrong or not allowed to do this" },
	{ EXIT_CONFLICT, NULL, "It cannot be done in the present state" },
	{ EXIT_UNREACHABLE, "unreachable", "No server answers" },
	{ EXIT_TURN_FAILED, "turn_failed", "The agent's turn ended without finishing" },
	{ EXIT_WAITING, "waiting", "The turn waits for an approval or a custom tool" },
	{ EXIT_INTERRUPTED, "interrupted", "Ctrl-C" },
	{ 0 },
};

int exit_status_of(const struct error *err)
{
	for (const struct exit_meaning *row = exit_meanings; err->code && row->meaning; row++) {
		if (!g_strcmp0(row->code, err->code))
			return row->status;
	}
	if (!g_strcmp0(err->code, CODE_NOT_LISTENING))
		return EXIT_UNREACHABLE;
	switch (err->kind) {
	case ERR_NOT_FOUND:
		return EXIT_NOT_FOUND;
	case ERR_UNAUTHENTICATED:
	case ERR_FORBIDDEN:
		return EXIT_DENIED;
	case ERR_CONFLICT:
	case ERR_STALE:
		return EXIT_CONFLICT;
	default:
		return EXIT_FAILURE;
	}
}
