#include "jobs/memory/replica.h"

#include <string.h>

#include "core/memory_mount.h"
#include "jobs/ledger.h"

enum { MAX_NOTE_BYTES = 4000 };

#define MORE_NOTES "\n[There are more such notes about memory.]"

struct replica *replica_new(sqlite3_stmt *row, GString *notes)
{
	struct replica *replica = g_new(struct replica, 1);

	*replica = (struct replica){
		.pk = column_int(row, MOUNT_PK),
		.store_id = id_from(column_text(row, MOUNT_STORE_ID)),
		.slug = g_strdup(column_text(row, MOUNT_SLUG)),
		.root = g_strconcat(MEMORY_MOUNTS "/", column_text(row, MOUNT_SLUG), NULL),
		.is_writable = column_int(row, MOUNT_IS_WRITABLE),
		.notes = notes,
		.unsaved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.unseen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.refused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	return replica;
}

void replica_forget(struct replica *replica)
{
	g_clear_pointer(&replica->copies, g_hash_table_unref);
	g_hash_table_remove_all(replica->unsaved);
	replica->is_watched = false;
}

void replica_free(struct replica *replica)
{
	replica_forget(replica);
	g_hash_table_unref(replica->unsaved);
	g_hash_table_unref(replica->refused);
	g_hash_table_unref(replica->unseen);
	g_free(replica->slug);
	g_free(replica->root);
	g_free(replica);
}

static void put_copy(struct replica *replica, const char *path, const char *memory_id,
		     const char *sha256, int64_t stamp)
{
	struct copy *copy = g_new(struct copy, 1);

	*copy = (struct copy){ g_strdup(path), id_from(memory_id), memory_hash_from(sha256),
			       stamp };
	g_hash_table_replace(replica->copies, copy->path, copy);
}

bool replica_load(struct replica *replica, struct error *err)
{
	static const char sql[] =
		"SELECT path, memory_id, sha256, stamp FROM memory_copy WHERE resource_pk = ?1";

	if (replica->copies)
		return true;

	auto_ledger struct ledger ledger = { 0 };
	auto_stmt sqlite3_stmt *stmt = ledger_read(&ledger, err)
					       ? query_start(ledger.db, sql, ARGS(replica->pk), err)
					       : NULL;
	enum query_step step;

	replica->copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	while ((step = query_step(stmt, err)) == QUERY_ROW)
		put_copy(replica, column_text(stmt, 0), column_text(stmt, 1), column_text(stmt, 2),
			 column_int(stmt, 3));
	return step == QUERY_DONE;
}

static bool save_one(const struct replica *replica, struct db *db, const char *path,
		     struct error *err)
{
	static const char drop[] = "DELETE FROM memory_copy WHERE resource_pk = ?1 AND path = ?2";
	static const char put[] =
		"INSERT OR REPLACE INTO memory_copy (resource_pk, path, memory_id, sha256, stamp)"
		" VALUES (?1, ?2, ?3, ?4, ?5)";
	const struct copy *copy = g_hash_table_lookup(replica->copies, path);

	if (!copy)
		return query_run(db, drop, ARGS(replica->pk, path), err);
	return query_run(
		db, put,
		ARGS(replica->pk, path, copy->memory_id.text, copy->sha256.text, copy->stamp), err);
}

bool replica_save_in(struct replica *replica, struct db *db, struct error *err)
{
	GHashTableIter paths;

	g_hash_table_iter_init(&paths, replica->unsaved);
	for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
		if (!save_one(replica, db, path, err))
			return false;
	}
	g_hash_table_remove_all(replica->unsaved);
	return true;
}

bool replica_save(struct replica *replica, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return !g_hash_table_size(replica->unsaved) ||
	       (ledger_write_alone(&ledger, err) && replica_save_in(replica, ledger.db, err) &&
		ledger_commit(&ledger, err));
}

void replica_set_copy(struct replica *replica, const char *path, const char *memory_id,
		      const char *sha256, int64_t stamp)
{
	g_hash_table_add(replica->unsaved, g_strdup(path));
	put_copy(replica, path, memory_id, sha256, stamp);
}

void replica_drop_copy(struct replica *replica, const char *path)
{
	g_hash_table_add(replica->unsaved, g_strdup(path));
	g_hash_table_remove(replica->copies, path);
}

bool replica_is_shadowed(const struct replica *replica, const char *path)
{
	g_autofree char *above = g_hash_table_size(replica->refused) ? g_strdup(path) : NULL;

	for (; above && *above; *strrchr(above, '/') = '\0') {
		if (g_hash_table_contains(replica->refused, above))
			return true;
	}
	return false;
}

void replica_note(const struct replica *replica, const char *path, const char *fmt, ...)
{
	GString *notes = replica->notes;
	va_list args;

	if (notes->len > MAX_NOTE_BYTES) {
		g_string_append(notes, g_str_has_suffix(notes->str, MORE_NOTES) ? "" : MORE_NOTES);
		return;
	}

	g_autofree char *shown = g_utf8_make_valid(path, -1);

	g_string_append_printf(notes, "\n[Memory: %s%s ", replica->root, shown);
	va_start(args, fmt);
	g_string_append_vprintf(notes, fmt, args);
	va_end(args);
	g_string_append_c(notes, ']');
}
