/* call.h - a command that is one request to the API, and a way to show the answer. */
#pragma once

#include "cli/view.h"

/* Has one of `table`, `details` and `done`. */
struct call {
	const char *method; /* the default is GET */
	const char *path;   /* each "{}" is the next operand */

	const struct column *table; /* of a list, whose every page is read */
	const char *when_empty;
	const struct column *details;
	const char *done; /* a line in which "{id}" is that member of the answer */
};

/* `body` is JSON text, or NULL. */
bool call_run(const struct call *call, char **operands, const char *body, struct error *err);
