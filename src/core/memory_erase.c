#include "core/memory_erase.h"

/* Of versions, that is up to 5 MB. */
enum { BATCH_ROWS = 50 };

bool memory_erase_request(struct db *db, const char *id, struct error *err)
{
	/* The reply that is kept for a repeated write is a copy of the memory. */
	static const char replies[] = "UPDATE idempotency SET answer = NULL"
				      " WHERE session_pk IS NULL AND instr(answer, ?1)";

	return query_run(db, replies, ARGS(id), err) &&
	       query_run(db, "INSERT INTO memory_erasure DEFAULT VALUES", NULL, err);
}

bool memory_erase_latest(struct db *db, int64_t *out, struct error *err)
{
	return query_integer(db, "SELECT max(pk) FROM memory_erasure", NULL, out, err);
}

bool memory_erase_some(struct db *db, bool *done, struct error *err)
{
#define ERASE(table)                                                                               \
	"DELETE FROM " table " WHERE pk IN (SELECT pk FROM " table                                 \
	" WHERE store_pk IN (SELECT pk FROM memory_store WHERE is_deleted) LIMIT ?1)"
	static const char *const erasures[] = { ERASE("memory"), ERASE("memory_version") };
	int64_t erased = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(erasures) && !erased; i++) {
		if (!query_run(db, erasures[i], ARGS(BATCH_ROWS), err) ||
		    !query_integer(db, "SELECT changes()", NULL, &erased, err))
			return false;
	}
	*done = !erased;
	return true;
}

bool memory_erase_finish(struct db *db, int64_t latest, struct error *err)
{
	return query_run(db, "DELETE FROM memory_erasure WHERE pk <= ?1", ARGS(latest), err);
}
