#include "jobs/tasks/indexer.h"

#include "base/clock.h"
#include "core/search_index.h"
#include "core/stack.h"

enum {
	PAUSE_US = 1000, /* the write lock is not fair, so others need a moment to take it */
	/* A scrub rewrites the whole index, so the next waits this many times as long as it took.
	 */
	SCRUB_REST_FACTOR = 50,
};

static _Atomic int64_t next_scrub_ms;

/* On a connection of its own, so that the index takes no memory between times. */
static bool repeat(bool (*step)(struct db *db, bool *done, struct error *err), struct error *err)
{
	bool ok, done;
	struct db *db;

	if (!db_open(stack.workspace.database, &stack.state->commits, &db, err))
		return false;
	while ((ok = step(db, &done, err)) && !done)
		g_usleep(PAUSE_US);
	db_close(db);
	return ok;
}

static bool run_index(struct error *err)
{
	return repeat(search_index_advance, err);
}

static bool is_scrub_due(struct db *db, bool *out, struct error *err)
{
	*out = false;
	return clock_steady_ms() < next_scrub_ms || search_index_has_remains(db, out, err);
}

static bool run_scrub(struct error *err)
{
	int64_t start_ms = clock_steady_ms();

	if (!repeat(search_index_scrub, err))
		return false;
	next_scrub_ms = start_ms + SCRUB_REST_FACTOR * (clock_steady_ms() - start_ms);
	return true;
}

const struct chore indexer_chore = { "index sessions", search_index_is_behind, run_index };
const struct chore indexer_scrub_chore = { "erase deleted text from the search index", is_scrub_due,
					   run_scrub };
