#include "jobs/snapshots/curator.h"

#include <sys/eventfd.h>

#include "base/lock.h"
#include "base/log.h"
#include "core/snapshot.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/snapshots/work.h"

enum { MAX_THREADS = 64, RETRY_MS = 250 };

struct curator {
	int64_t session_pk; /* first, as it is the key in `curators` */
	bool woken;	    /* since it last looked for a snapshot */
	GSList *waiting;    /* of struct wakeup */
};

static GMutex lock;
static GHashTable *curators;
static GThreadPool *threads;

static bool work_through(int64_t session_pk, struct error *err)
{
	auto_fd int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	struct wakeup wakeup = { .fd = bell, .deadline_ms = INT64_MAX };
	bool found = true;

	if (bell < 0)
		return fail_errno(err, "Cannot create an eventfd");
	while (found) {
		if (!work_on_snapshot(session_pk, &wakeup, &found, err))
			return false;
	}
	return true;
}

/* Returns false, and stays, if more may have come. */
static bool retire(struct curator *curator, bool failed)
{
	LOCK_SCOPE(&lock);

	if (curator->woken && !failed) {
		curator->woken = false;
		return false;
	}
	for (const GSList *link = curator->waiting; link; link = link->next)
		wakeup_signal(link->data);
	g_slist_free(curator->waiting);
	g_hash_table_remove(curators, curator);
	return true;
}

static void on_curator(void *data, void *unused)
{
	struct curator *curator = data;
	struct error err;
	bool ok;

	do {
		ok = work_through(curator->session_pk, &err);
		if (!ok) {
			log_error("A snapshot is held up, and will be tried again: %s",
				  err.message);
			g_usleep(RETRY_MS * G_TIME_SPAN_MILLISECOND);
		}
	} while (!retire(curator, !ok));
}

void curator_init(void)
{
	curators = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	threads = g_thread_pool_new(on_curator, NULL, MAX_THREADS, false, NULL);
}

void curator_wake(int64_t session_pk)
{
	LOCK_SCOPE(&lock);
	struct curator *curator = g_hash_table_lookup(curators, &session_pk);

	if (curator) {
		curator->woken = true;
		return;
	}
	curator = g_new(struct curator, 1);
	*curator = (struct curator){ .session_pk = session_pk };
	g_hash_table_add(curators, curator);
	g_thread_pool_push(threads, curator, NULL);
}

bool curator_poll(struct db *db, struct error *err)
{
	static const char sql[] =
		"SELECT session_pk FROM snapshot INDEXED BY snapshot_pending WHERE status = 'pending'";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, NULL, err);
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW)
		curator_wake(column_int(row, 0));
	return step == QUERY_DONE;
}

/* Returns when the session's thread retires, or sooner. False means that it has none. */
static bool await_thread(int64_t session_pk, struct wakeup *wakeup)
{
	LOCK_SCOPE(&lock);
	struct curator *curator = g_hash_table_lookup(curators, &session_pk);

	if (!curator)
		return false;
	curator->waiting = g_slist_prepend(curator->waiting, wakeup);
	g_mutex_unlock(&lock);
	if (!wakeup->cancelled)
		wakeup_wait(wakeup, -1);
	g_mutex_lock(&lock);
	curator = g_hash_table_lookup(curators, &session_pk);
	if (curator)
		curator->waiting = g_slist_remove(curator->waiting, wakeup);
	return true;
}

static bool load_newest(int64_t session_pk, struct snapshot *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) && snapshot_load_newest(ledger.db, session_pk, out, err);
}

/* They finish in order, so the newest is the last. */
static bool await_newest(int64_t session_pk, struct wakeup *wakeup, struct snapshot *out,
			 struct error *err)
{
	while (load_newest(session_pk, out, err)) {
		if (out->status != SNAPSHOT_PENDING)
			return true;
		if (wakeup->cancelled)
			return fail(err, ERR_UNAVAILABLE,
				    "The turn ended while it waited for a snapshot.");
		curator_wake(session_pk);
		await_thread(session_pk, wakeup);
	}
	return false;
}

bool curator_await(int64_t session_pk, struct wakeup *wakeup, struct error *err)
{
	struct snapshot newest;

	return await_newest(session_pk, wakeup, &newest, err);
}

static bool ask_for_recovery(int64_t thread_pk, const struct snapshot *newest, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	struct snapshot source = *newest;

	return ledger_write(&ledger, thread_pk, 0, err) &&
	       (newest->is_torn || snapshot_load_as_of(ledger.db, newest->session_pk, INT64_MAX,
						       INT64_MAX, &source, err)) &&
	       snapshot_ask_for_recovery(&ledger.thread, &source, err) &&
	       ledger_commit(&ledger, err);
}

bool curator_await_workspace(int64_t thread_pk, int64_t session_pk, const char *session_id,
			     struct wakeup *wakeup, struct error *err)
{
	struct snapshot newest;

	if (!await_newest(session_pk, wakeup, &newest, err))
		return false;
	if (!newest.pk || (!newest.is_torn && fleet_has_files(session_id)))
		return true;
	/* Its sandbox may live on, in a directory that has been removed. */
	fleet_stop(session_id);
	if (newest.status == SNAPSHOT_SKIPPED)
		return true;
	return ask_for_recovery(thread_pk, &newest, err) &&
	       await_newest(session_pk, wakeup, &newest, err) &&
	       (!newest.is_torn ||
		fail(err, ERR_CONFLICT, "The workspace could not be restored. %s", newest.problem));
}

bool curator_dismiss(int64_t session_pk, struct wakeup *wakeup, struct error *err)
{
	static const char sql[] =
		"DELETE FROM snapshot WHERE session_pk = ?1 AND status = 'pending'";
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_write_alone(&ledger, err) ||
	    !query_run(ledger.db, sql, ARGS(session_pk), err) || !ledger_commit(&ledger, err))
		return false;
	while (await_thread(session_pk, wakeup))
		;
	return true;
}
