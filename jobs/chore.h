/*
 * chore.h - background work that belongs to no session.
 *
 * What there is to do follows from the database alone, so a chore may be cut off at any moment.
 * Each runs on a thread of its own, never twice at once, and ever less often while it fails.
 */
#pragma once

#include "store/query.h"

struct chore {
	const char *name; /* for the log: "Cannot <name>" */
	/* Asked each second, so it has to be quick. */
	bool (*is_due)(struct db *db, bool *out, struct error *err);
	bool (*run)(struct error *err);
};

/* Starts those that are due. For the runner's main thread. */
void chores_poll(struct db *db);
