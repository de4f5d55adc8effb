/* exit_status.h - what a script can tell from the way a command ended. */
#pragma once

#include "base/error.h"

enum exit_status {
	EXIT_USAGE = 2,
	EXIT_NOT_FOUND = 3,
	EXIT_DENIED = 4,
	EXIT_CONFLICT = 5,
	EXIT_UNREACHABLE = 6,
	EXIT_TURN_FAILED = 7,
	EXIT_WAITING = 8,
	EXIT_INTERRUPTED = 130,
};

struct exit_meaning {
	int status;
	const char *code; /* of the errors that end this way, or NULL */
	const char *meaning;
};

/* Ends with a row that has no meaning. */
extern const struct exit_meaning exit_meanings[];

#define CODE_NOT_LISTENING "not_listening"

#define fail_usage(err, ...) fail_code(err, ERR_INVALID, "usage", __VA_ARGS__)
#define fail_unreachable(err, ...) fail_code(err, ERR_UNAVAILABLE, "unreachable", __VA_ARGS__)
#define fail_not_listening(err, ...)                                                               \
	fail_code(err, ERR_UNAVAILABLE, CODE_NOT_LISTENING, __VA_ARGS__)
#define fail_turn(err, ...) fail_code(err, ERR_UPSTREAM, "turn_failed", __VA_ARGS__)
#define fail_waiting(err, ...) fail_code(err, ERR_CONFLICT, "waiting", __VA_ARGS__)
#define fail_interrupted(err) fail_code(err, ERR_INTERNAL, "interrupted", "%s", "")
/* For a command that has printed what is wrong already. */
#define fail_quietly(err) fail(err, ERR_INVALID, "%s", "")

int exit_status_of(const struct error *err);
