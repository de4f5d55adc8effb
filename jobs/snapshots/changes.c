#include "jobs/snapshots/changes.h"

#include <string.h>

#include "jobs/ledger.h"
#include "jobs/sandbox/transfer.h"
#include "jobs/snapshots/pack.h"

enum { BATCH_CHANGES = 500, BATCH_BYTES = 32 << 20, STRING_CHUNK_BYTES = 16 << 10 };

struct changes changes_new(struct take *take)
{
	return (struct changes){ take, g_array_new(false, false, sizeof(struct change)),
				 g_string_chunk_new(STRING_CHUNK_BYTES),
				 .packed = g_hash_table_new(g_str_hash, g_str_equal) };
}

void changes_clear(struct changes *changes)
{
	g_array_unref(changes->batch);
	g_string_chunk_free(changes->strings);
	g_hash_table_unref(changes->packed);
	blob_writer_clear(&changes->pack);
}

static bool is_stored(const struct changes *changes, const struct digest *sha256, bool *out,
		      struct error *err)
{
	static const char sql[] = "SELECT 1 FROM snapshot_content"
				  " WHERE project_id = ?1 AND sha256 = ?2 AND NOT is_damaged";
	auto_ledger struct ledger ledger = { 0 };

	*out = g_hash_table_contains(changes->packed, sha256->hex);
	return *out ||
	       (ledger_read(&ledger, err) &&
		query_exists(ledger.db, sql, ARGS(changes->take->project, sha256->hex), out, err));
}

static bool read_small(struct changes *changes, const char *path, struct change *change,
		       struct error *err)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	struct blob_writer *pack = &changes->pack;
	struct sha256_ctx hash;
	bool is_known;

	if (!transfer_get(changes->take->box, path, SNAPSHOT_MAX_PACKED_BYTES, transfer_to_string,
			  bytes, err))
		return false;
	change->entry.size = (int64_t)bytes->len;
	if (!bytes->len)
		return true;
	sha256_init(&hash);
	sha256_update(&hash, bytes->len, (const uint8_t *)bytes->str);
	change->sha256 = digest_take(&hash);
	if (!is_stored(changes, &change->sha256, &is_known, err))
		return false;
	if (is_known)
		return true;
	change->start = pack->blob.size;
	g_hash_table_add(changes->packed,
			 g_string_chunk_insert(changes->strings, change->sha256.hex));
	return (pack->blob.size || blob_writer_open(pack, err)) &&
	       blob_write(pack, bytes->str, bytes->len, err);
}

static bool read_big(struct changes *changes, const char *path, struct change *change,
		     int64_t max_bytes, struct error *err)
{
	struct blob_writer *pack = &changes->pack;
	bool is_known = true;

	if (!changes_flush(changes, err) || !blob_writer_open(pack, err))
		return false;

	bool ok = transfer_get(changes->take->box, path, max_bytes, transfer_to_blob, pack, err);
	struct sha256_ctx hash = pack->hash;

	change->entry.size = pack->blob.size;
	if (ok && pack->blob.size) {
		change->sha256 = digest_take(&hash);
		ok = is_stored(changes, &change->sha256, &is_known, err);
	}
	if (ok && !is_known)
		change->start = 0;
	else
		blob_writer_clear(pack);
	return ok;
}

bool changes_read_file(struct changes *changes, struct change *change, int64_t max_bytes,
		       struct error *err)
{
	g_autofree char *path = take_locate(change->entry.path);

	if (change->entry.size <= SNAPSHOT_MAX_PACKED_BYTES) {
		if (read_small(changes, path, change, err))
			return true;
		if (err->kind != ERR_TOO_LARGE) /* or it has grown since it was listed */
			return false;
	}
	return read_big(changes, path, change, max_bytes, err);
}

bool changes_add(struct changes *changes, const struct change *change, struct error *err)
{
	struct change copy = *change;

	if (copy.entry.path) {
		copy.entry.path = g_string_chunk_insert(changes->strings, copy.entry.path);
		copy.entry.target = g_string_chunk_insert(changes->strings, copy.entry.target);
	}
	g_array_append_val(changes->batch, copy);
	return (changes->batch->len < BATCH_CHANGES && changes->pack.blob.size < BATCH_BYTES &&
		(copy.start < 0 || copy.entry.size <= SNAPSHOT_MAX_PACKED_BYTES)) ||
	       changes_flush(changes, err);
}

/* Another session may have stored it meanwhile, and then this copy is dead from the start. */
static bool store_content(struct db *db, const struct changes *changes, const struct change *change,
			  struct error *err)
{
	static const char sql[] =
		"INSERT INTO snapshot_content (project_id, sha256, size, blob_pk, start)"
		" VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (project_id, sha256)"
		" DO UPDATE SET blob_pk = ?4, start = ?5, is_damaged = FALSE WHERE is_damaged";

	return query_run(db, sql,
			 ARGS(changes->take->project, change->sha256.hex, change->entry.size,
			      changes->pack.blob.pk, change->start),
			 err);
}

#define CONTENT_PK "(SELECT pk FROM snapshot_content WHERE project_id = ?8 AND sha256 = ?9)"

/* If a content that was found has been collected since, this breaks the table's CHECK. */
static bool store_entry(struct db *db, const struct take *take, const struct change *change,
			struct error *err)
{
	static const char restamp[] =
		"UPDATE snapshot_entry SET stamp = ?2 WHERE pk = ?1 AND mode = ?3 AND size = ?4"
		" AND mtime = ?5 AND is_unreadable = ?6 AND target IS nullif(?7, '')"
		" AND content_pk IS " CONTENT_PK;
	static const char insert[] =
		"INSERT INTO snapshot_entry (session_pk, stamp, mode, size, mtime, is_unreadable, target,"
		" content_pk, born, directory, name) VALUES (?1, ?2, ?3, ?4, ?5, ?6, nullif(?7, ''), " CONTENT_PK
		", ?10, ?11, ?12)";
	const struct entry *entry = &change->entry;
	int64_t generation = take->snapshot.generation, is_same = false;

	if (change->old_pk && entry->path &&
	    (!query_run(db, restamp,
			ARGS(change->old_pk, entry->stamp, entry->mode, entry->size,
			     entry->mtime_ms, entry->is_unreadable, entry->target, take->project,
			     change->sha256.hex),
			err) ||
	     !query_integer(db, "SELECT changes()", NULL, &is_same, err)))
		return false;
	if (change->old_pk && !is_same &&
	    !query_run(db, "UPDATE snapshot_entry SET died = ?2 WHERE pk = ?1",
		       ARGS(change->old_pk, generation), err))
		return false;
	if (is_same || !entry->path)
		return true;

	const char *slash = strrchr(entry->path, '/'), *name = slash ? slash + 1 : entry->path;
	g_autofree char *directory = g_strndup(entry->path, name - entry->path);

	return query_run(db, insert,
			 ARGS(take->snapshot.session_pk, entry->stamp, entry->mode, entry->size,
			      entry->mtime_ms, entry->is_unreadable, entry->target, take->project,
			      change->sha256.hex, generation, directory, name),
			 err);
}

static bool store_batch(struct changes *changes, struct error *err)
{
	struct snapshot *snapshot = &changes->take->snapshot;
	auto_ledger struct ledger ledger = { 0 };

	snapshot->new_size += changes->pack.blob.size;
	if (!ledger_write_alone(&ledger, err) || !snapshot_save(ledger.db, snapshot, err) ||
	    (changes->pack.blob.size &&
	     !pack_insert(ledger.db, &changes->pack, snapshot->session_pk, err)))
		return false;
	for (unsigned i = 0; i < changes->batch->len; i++) {
		const struct change *change = &g_array_index(changes->batch, struct change, i);

		if ((change->start >= 0 && !store_content(ledger.db, changes, change, err)) ||
		    !store_entry(ledger.db, changes->take, change, err))
			return false;
	}
	return ledger_commit(&ledger, err);
}

bool changes_flush(struct changes *changes, struct error *err)
{
	if (!changes->batch->len)
		return true;
	if ((changes->pack.blob.size && !blob_writer_finish(&changes->pack, err)) ||
	    !store_batch(changes, err))
		return false;
	g_array_set_size(changes->batch, 0);
	g_hash_table_remove_all(changes->packed);
	g_string_chunk_clear(changes->strings);
	blob_writer_clear(&changes->pack);
	return true;
}
