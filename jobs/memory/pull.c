#include "jobs/memory/pull.h"

#include <limits.h>
#include <string.h>

#include "core/memory_mount.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/shelf.h"

enum { FILE_MODE = 0644 };

struct original {
	struct id id;
	struct memory_hash sha256;
	int64_t version_pk;
};

static bool fits_file_system(const char *path)
{
	for (const char *name = path; *name; name = strchrnul(name + 1, '/')) {
		if (strcspn(name + 1, "/") > NAME_MAX)
			return false;
	}
	return true;
}

/* A table of struct original, by path. The caller owns *out. */
static bool list_originals(const struct replica *replica, GHashTable **out, int64_t *head,
			   struct error *err)
{
	g_autoptr(GHashTable) originals =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_read(&ledger, err) ||
	    !memory_mount_load_head(ledger.db, replica->pk, head, err))
		return false;

	auto_stmt sqlite3_stmt *stmt = memory_mount_scan_files(ledger.db, replica->pk, err);
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		const char *path = column_text(stmt, MEMORY_FILE_PATH);
		struct original original = { id_from(column_text(stmt, MEMORY_FILE_ID)),
					     memory_hash_from(
						     column_text(stmt, MEMORY_FILE_SHA256)),
					     column_int(stmt, MEMORY_FILE_VERSION) };

		if (fits_file_system(path))
			g_hash_table_insert(originals, g_strdup(path),
					    g_memdup2(&original, sizeof(original)));
		else if (!replica->is_watched)
			replica_note(replica, path,
				     "is left out: no file can have so long a name.");
	}
	if (step == QUERY_FAILED)
		return false;
	*out = g_steal_pointer(&originals);
	return true;
}

/* ERR_NOT_FOUND if it has been erased since it was listed, and then the head has moved too. */
static bool read_original(const struct original *original, GString *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       memory_version_read_content(ledger.db, original->version_pk, out, err);
}

/* A file that the sandbox will not let be changed is no reason to leave the others. */
static bool carry_on(const struct replica *replica, const char *path, const struct error *err)
{
	if (err->kind != ERR_INVALID && err->kind != ERR_CONFLICT)
		return false;
	replica_note(replica, path, "is out of date. %s", err->message);
	return true;
}

static bool remove_orphans(struct replica *replica, struct sandbox *box, GHashTable *originals,
			   struct error *err)
{
	g_autofree void **paths = g_hash_table_get_keys_as_array(replica->copies, NULL);

	for (char **path = (char **)paths; *path; path++) {
		if (g_hash_table_contains(originals, *path) || replica_is_shadowed(replica, *path))
			continue;

		g_autofree char *target = g_strconcat(replica->root, *path, NULL);

		if (transfer_remove(box, target, err))
			replica_drop_copy(replica, *path);
		else if (!carry_on(replica, *path, err))
			return false;
	}
	return true;
}

static gboolean is_below(void *path, void *value, void *directory)
{
	return g_str_has_prefix(path, directory) && ((char *)path)[strlen(directory)] == '/';
}

static bool put(const struct replica *replica, struct sandbox *box, char *path,
		const GString *bytes, struct error *err)
{
	g_autofree char *target = g_strconcat(replica->root, path, NULL);
	struct transfer_source source = { bytes->str, .size = (int64_t)bytes->len,
					  .mode = FILE_MODE };

	if (transfer_put(box, target, &source, err))
		return true;
	/* A directory is in the way. It may go, unless it holds what could not be saved. */
	return err->kind == ERR_CONFLICT && !g_hash_table_find(replica->refused, is_below, path) &&
	       transfer_remove(box, target, err) && transfer_put(box, target, &source, err);
}

static bool refresh(struct replica *replica, struct sandbox *box, char *path,
		    const struct original *original, struct error *err)
{
	const struct copy *copy = g_hash_table_lookup(replica->copies, path);
	const char *id = original->id.text, *sha256 = original->sha256.text;

	if (copy && !strcmp(copy->sha256.text, sha256)) {
		if (strcmp(copy->memory_id.text, id) != 0)
			replica_set_copy(replica, path, id, sha256, copy->stamp);
		return true;
	}
	if (replica_is_shadowed(replica, path))
		return true;

	g_autoptr(GString) bytes = g_string_new(NULL);

	if (!read_original(original, bytes, err))
		return err->kind == ERR_NOT_FOUND;
	if (!put(replica, box, path, bytes, err))
		return carry_on(replica, path, err);
	/* The model may be about to write the file from what it read earlier. */
	if (copy && *copy->memory_id.text)
		replica_note(replica, path, "has been changed by someone else. Read it again.");
	if (copy || replica->is_watched)
		g_hash_table_insert(replica->unseen, g_strdup(path),
				    g_strdup(copy ? copy->sha256.text : ""));
	replica_set_copy(replica, path, id, sha256, 0);
	return true;
}

bool memory_pull(struct replica *replica, struct sandbox *box, struct error *err)
{
	g_autoptr(GHashTable) originals = NULL;
	GHashTableIter each;

	if (!list_originals(replica, &originals, &replica->head, err) ||
	    !remove_orphans(replica, box, originals, err))
		return false;
	g_hash_table_iter_init(&each, originals);
	for (void *path, *original; g_hash_table_iter_next(&each, &path, &original);) {
		if (!refresh(replica, box, path, original, err))
			return false;
	}
	return replica_save(replica, err);
}

bool memory_stock(const struct replica *replica, const char *session_id, int64_t head,
		  struct error *err)
{
	auto_shelf_draft struct shelf_draft draft = { 0 };
	g_autoptr(GHashTable) originals = NULL;
	GHashTableIter each;

	shelf_draft_init(&draft, session_id, replica->root, head);
	if (shelf_is_current(&draft))
		return true;
	if (!list_originals(replica, &originals, &head, err) || !shelf_begin(&draft, err))
		return false;
	g_hash_table_iter_init(&each, originals);
	for (void *path, *original; g_hash_table_iter_next(&each, &path, &original);) {
		g_autoptr(GString) bytes = g_string_new(NULL);

		if (read_original(original, bytes, err)
			    ? !shelf_add_text(&draft, (char *)path + 1, bytes->str, bytes->len, err)
			    : err->kind != ERR_NOT_FOUND)
			return false;
	}
	return shelf_commit(&draft, err);
}
