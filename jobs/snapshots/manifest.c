#include "jobs/snapshots/manifest.h"

#include <string.h>

#include "jobs/ledger.h"

/* The runner has few connections, so none is held for long. */
enum { BATCH_ROWS = 5000 };

enum { PK, CONTENT_PK, DIRECTORY, NAME, TARGET, MODE, SIZE, MTIME, STAMP, IS_UNREADABLE };

/* One allocation holds the entry and its strings. */
static struct entry *entry_from_row(sqlite3_stmt *row)
{
	const char *directory = column_text(row, DIRECTORY), *name = column_text(row, NAME);
	const char *target = column_text(row, TARGET) ?: "";
	struct entry *entry =
		g_malloc(sizeof(*entry) + strlen(directory) + strlen(name) + strlen(target) + 2);
	char *path = (char *)(entry + 1);
	char *after_path = stpcpy(stpcpy(path, directory), name) + 1;

	stpcpy(after_path, target);
	*entry = (struct entry){ .pk = column_int(row, PK),
				 .content_pk = column_int(row, CONTENT_PK),
				 .path = path,
				 .target = after_path,
				 .mode = column_int(row, MODE),
				 .size = column_int(row, SIZE),
				 .mtime_ms = column_int(row, MTIME),
				 .stamp = column_int(row, STAMP),
				 .is_unreadable = column_int(row, IS_UNREADABLE) };
	return entry;
}

/* Sets *after to 0 at the end. */
static bool load_some(int64_t session_pk, int64_t generation, GHashTable *entries, int64_t *after,
		      struct error *err)
{
	static const char sql[] =
		"SELECT pk, content_pk, directory, name, target, mode, size, mtime, stamp, is_unreadable"
		" FROM snapshot_entry INDEXED BY snapshot_entry_by_session"
		" WHERE" SNAPSHOT_ENTRY_IN("?1", "?2") " AND pk > ?3 ORDER BY pk";
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_read(&ledger, err))
		return false;

	auto_stmt sqlite3_stmt *row =
		query_start(ledger.db, sql, ARGS(session_pk, generation, *after), err);
	enum query_step step = QUERY_ROW;

	for (int i = 0; i < BATCH_ROWS && (step = query_step(row, err)) == QUERY_ROW; i++) {
		struct entry *entry = entry_from_row(row);

		g_hash_table_replace(entries, (char *)entry->path, entry);
		*after = entry->pk;
	}
	if (step == QUERY_DONE)
		*after = 0;
	return step != QUERY_FAILED;
}

bool manifest_load(int64_t session_pk, int64_t generation, GHashTable **out, struct error *err)
{
	g_autoptr(GHashTable) entries =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	int64_t after = 0;

	do {
		if (!load_some(session_pk, generation, entries, &after, err))
			return false;
	} while (after);
	*out = g_steal_pointer(&entries);
	return true;
}
