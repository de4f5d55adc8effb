#include "jobs/storage/evictor.h"

#include "base/clock.h"
#include "core/blob.h"
#include "core/blob_cache.h"
#include "core/storage.h"
#include "jobs/ledger.h"

/* The least recently used, while there are too many. During an outage local copies are precious. */
static const char next_victim[] =
	"SELECT b.pk, b.used_at FROM blob b CROSS JOIN storage_connection s ON s.pk = b.connection_pk"
	" WHERE b.place = 'both' AND b.used_at < ?1 AND s.problem IS NULL ORDER BY b.used_at";
static const char is_too_full[] =
	"SELECT 1 FROM settings WHERE " STORAGE_CHOSEN_PK
	" AND (SELECT sum(cached_bytes) FROM storage_connection) >"
	" ifnull(document ->> '$.storage.artifacts.options.cache_mib', ?1) << 20";

/* Its pk stays 0 if there is none. */
static bool find_victim(struct db *db, struct blob *out, int64_t *used_at_ms, struct error *err)
{
	bool is_full;

	if (!query_exists(db, is_too_full, ARGS(STORAGE_DEFAULT_CACHE_MIB), &is_full, err))
		return false;
	if (!is_full)
		return true;

	auto_stmt sqlite3_stmt *row =
		query_start(db, next_victim, ARGS(clock_wall_ms() - BLOB_CACHE_GRACE_MS), err);
	enum query_step step = query_step(row, err);

	if (step != QUERY_ROW)
		return step == QUERY_DONE;
	*used_at_ms = column_int(row, 1);
	return blob_load(db, column_int(row, 0), out, err);
}

static bool has_victim(struct db *db, bool *out, struct error *err)
{
	struct blob blob = { 0 };
	int64_t used_at_ms;
	bool ok = find_victim(db, &blob, &used_at_ms, err);

	*out = blob.pk;
	return ok;
}

/* The file goes first, as one that is missing is simply fetched. That also renews `used_at`. */
static bool evict(const struct blob *blob, int64_t known_use_ms, struct error *err)
{
	static const char sql[] = "UPDATE blob SET place = iif(?3, 'both', 'remote'), used_at = ?3"
				  " WHERE pk = ?1 AND used_at = ?2";
	g_autofree char *path = blob_path(blob->name.text);
	auto_ledger struct ledger ledger = { 0 };
	int64_t later_use_ms;

	/* A power cut must not take back the row's word that there is another copy. */
	ledger_await_durable();
	return blob_cache_drop(path, known_use_ms, &later_use_ms, err) &&
	       ledger_write_alone(&ledger, err) &&
	       query_run(ledger.db, sql, ARGS(blob->pk, known_use_ms, later_use_ms), err) &&
	       ledger_commit(&ledger, err);
}

static bool evict_all(struct error *err)
{
	for (;;) {
		auto_ledger struct ledger ledger = { 0 };
		struct blob blob = { 0 };
		int64_t used_at_ms;

		if (!ledger_read(&ledger, err) || !find_victim(ledger.db, &blob, &used_at_ms, err))
			return false;
		if (!blob.pk)
			return true;
		ledger_clear(&ledger);
		if (!evict(&blob, used_at_ms, err))
			return false;
	}
}

const struct chore evictor_chore = { "drop local copies of blobs", has_victim, evict_all };
