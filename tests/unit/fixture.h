/* fixture.h - a fresh database in a directory of its own. */
#pragma once

#include "store/query.h"

struct fixture {
	char *directory, *path;
	struct commit_state *commits; /* shared with children that are forked */
	struct db *db;
};

struct fixture fixture_new(void);
void fixture_clear(struct fixture *fixture);
#define auto_fixture __attribute__((cleanup(fixture_clear)))

/* For a call whose last argument is &err. */
#define assert_ok(call)                                                                            \
	do {                                                                                       \
		if (!(call))                                                                       \
			g_error("%s: %s", #call, err.message);                                     \
	} while (0)
