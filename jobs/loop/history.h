/*
 * history.h - a thread's transcript, encoded for the provider.
 *
 * Encoded histories are cached, so that the work of a turn does not grow with its session. The
 * cache is bounded, and one that is not in it is simply encoded again.
 */
#pragma once

#include "jobs/model/wire.h"
#include "store/db.h"

struct history {
	int64_t thread_pk; /* first, as it is the key in the cache */
	const struct wire *wire;
	int64_t last_pk; /* of the entries that it holds */
	struct conversation conversation;
	GList link;
};

/* The history is the caller's alone until it gives it back. */
struct history *history_take(int64_t thread_pk, const struct wire *wire);
void history_give_back(struct history *history);
void history_forget(int64_t thread_pk);
/* Adds the entries that it lacks. */
bool history_catch_up(struct history *history, struct db *db, struct error *err);
