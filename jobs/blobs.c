#include "jobs/blobs.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "jobs/ledger.h"
#include "jobs/storage/remote.h"

enum { TURN_POLL_US = 20 * 1000 };

/* The blobs that are being fetched, so that none is fetched twice at once. */
static struct {
	GMutex lock;
	GSList *keys;
} fetches;

static bool take_turn(int64_t pk)
{
	LOCK_SCOPE(&fetches.lock);

	if (g_slist_find(fetches.keys, GSIZE_TO_POINTER(pk)))
		return false;
	fetches.keys = g_slist_prepend(fetches.keys, GSIZE_TO_POINTER(pk));
	return true;
}

static void end_turn(int64_t pk)
{
	LOCK_SCOPE(&fetches.lock);

	fetches.keys = g_slist_remove(fetches.keys, GSIZE_TO_POINTER(pk));
}

static bool load(int64_t pk, struct blob *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) && blob_load(ledger.db, pk, out, err);
}

/* The row goes first: a crash must not leave a file that the cache does not count. */
static bool adopt(const struct blob *blob, const struct blob_writer *copy, struct error *err)
{
	static const char sql[] = "UPDATE blob SET place = 'both', used_at = ?2"
				  " WHERE pk = ?1 AND refs > 0 RETURNING pk";
	g_autofree char *from = blob_path(copy->blob.name.text), *to = blob_path(blob->name.text);
	auto_ledger struct ledger ledger = { 0 };
	bool is_wanted;

	if (!ledger_write_alone(&ledger, err) ||
	    !query_exists(ledger.db, sql, ARGS(blob->pk, clock_wall_ms()), &is_wanted, err) ||
	    !ledger_commit(&ledger, err))
		return false;
	return !is_wanted || !rename(from, to) || fail_errno(err, "Cannot create %s", to);
}

static bool fetch(const struct blob *blob, struct wakeup *wakeup, struct error *err)
{
	auto_blob_writer struct blob_writer copy = { 0 };
	auto_s3 struct s3 s3 = { .wakeup = wakeup };

	if (remote_open(blob->remote_pk, &s3, err) && s3_get(&s3, blob, &copy, err))
		return adopt(blob, &copy, err);
	remote_fail(blob->remote_pk, err);
	log_warn("Cannot fetch %s from S3: %s", blob->name.text, err->message);
	return fail_within(err, "Stored bytes cannot be fetched from S3. ");
}

bool blobs_open(int64_t pk, struct wakeup *wakeup, int *out, struct error *err)
{
	struct blob blob;

	if (!load(pk, &blob, err))
		return false;
	if (blob_open(&blob, out, err))
		return true;
	if (!blob_to_fetch(err))
		return false;
	while (!take_turn(pk)) {
		if (wakeup && wakeup->cancelled)
			return fail(err, ERR_UNAVAILABLE, "It was interrupted.");
		g_usleep(TURN_POLL_US);
	}

	bool ok = blob_open(&blob, out, err) ||
		  (fetch(&blob, wakeup, err) && blob_open(&blob, out, err));

	end_turn(pk);
	return ok;
}
