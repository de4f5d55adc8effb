/* call.h - a command that is one request to the API, and a way to show the answer. */
#pragma once

#include "cli/view.h"

/* A query parameter, which is sent if its option was given. Lists end with { 0 }. */
struct filter {
	const char *name;
	char *const *value;
};

/* clang-format off */
#define FILTERS(...) .filters = (const struct filter[]){ __VA_ARGS__, { 0 } }
#define LIMIT_OPTION(variable, default_text) \
	{ "limit", 'n', 0, G_OPTION_ARG_INT, variable, \
	  "Show the latest COUNT, or all for 0 (" default_text ")", "COUNT" }
/* clang-format on */

/* Has one of `table`, `details` and `done`. */
struct call {
	const char *method; /* the default is GET */
	const char *path;   /* each "{}" is the next operand */
	const struct filter *filters;

	const struct column *table; /* of a list, read page by page */
	const int *limit;	    /* on its rows; NULL or 0 for none */
	bool is_unpaged;	    /* so the route takes no `limit` */
	const char *when_empty;
	const struct column *details;
	const char *done; /* a line in which "{id}" is that member of the answer */
};

/* With the operands and the filters in it. The caller owns it. */
char *call_path(const struct call *call, char **operands);
/* `body` is JSON text, or NULL. */
bool call_run(const struct call *call, char **operands, const char *body, struct error *err);
/* Posts to a route that answers with a report of checks, shows those, and fails if it does. */
bool call_run_test(const char *pattern, char **operands, const char *body, struct error *err);
