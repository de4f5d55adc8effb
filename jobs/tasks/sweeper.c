#include "jobs/tasks/sweeper.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "core/blob.h"
#include "core/file.h"
#include "core/stack.h"
#include "jobs/ledger.h"

enum {
	ORPHAN_DELAY_MS = 60 * 1000,
	ORPHAN_INTERVAL_MS = 24 * 60 * 60 * 1000,
	ORPHAN_AGE_S = 24 * 60 * 60, /* since its last byte: no writer takes this long to commit */
};

static const char first_unused[] = "SELECT pk FROM blob WHERE refs = 0";

static bool has_waste(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, first_unused, NULL, out, err) &&
	       (*out || file_any_expired(db, out, err));
}

static bool expire_files(struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_write_alone(&ledger, err) && file_expire_some(ledger.db, err) &&
	       ledger_commit(&ledger, err);
}

/* Its pk stays 0 if there is none. */
static bool find_unused(struct blob *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	int64_t pk;

	return ledger_read(&ledger, err) &&
	       query_integer(ledger.db, first_unused, NULL, &pk, err) &&
	       (!pk || blob_load(ledger.db, pk, out, err));
}

static bool remove_blob(const struct blob *blob, struct error *err)
{
	g_autofree char *path = blob_path(blob->name.text);
	auto_ledger struct ledger ledger = { 0 };

	/* Were the last reference's end lost to a power cut, it would come back without its bytes.
	 */
	ledger_await_durable();
	if (unlink(path) && errno != ENOENT)
		return fail_errno(err, "Cannot remove %s", path);
	return ledger_write_alone(&ledger, err) &&
	       query_run(ledger.db, "DELETE FROM blob WHERE pk = ?1", ARGS(blob->pk), err) &&
	       ledger_commit(&ledger, err);
}

static bool sweep(struct error *err)
{
	for (;;) {
		struct blob blob = { 0 };

		if (!find_unused(&blob, err))
			return false;
		/* Last, since on a full disk only the removals can succeed. */
		if (!blob.pk)
			return expire_files(err);
		if (!remove_blob(&blob, err))
			return false;
	}
}

const struct chore sweeper_chore = { "remove unused blobs", has_waste, sweep };

static bool is_time_for_orphans(struct db *db, bool *out, struct error *err)
{
	static int64_t next_ms;
	int64_t now_ms = clock_steady_ms();

	*out = next_ms && now_ms >= next_ms;
	if (!next_ms || *out)
		next_ms = now_ms + (*out ? ORPHAN_INTERVAL_MS : ORPHAN_DELAY_MS);
	return true;
}

static bool has_row(const char *name, bool *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       query_exists(ledger.db, "SELECT 1 FROM blob WHERE name = ?1", ARGS(name), out, err);
}

static bool remove_orphans(struct error *err)
{
	g_autoptr(GDir) listing = g_dir_open(stack.workspace.blobs, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *path = blob_path(name);
		struct stat file;
		bool is_known;

		if (!has_row(name, &is_known, err))
			return false;
		if (!is_known && g_str_has_prefix(name, "blob_") && !lstat(path, &file) &&
		    file.st_mtime < time(NULL) - ORPHAN_AGE_S)
			unlink(path);
	}
	return true;
}

const struct chore sweeper_orphan_chore = { "remove stray blobs", is_time_for_orphans,
					    remove_orphans };
