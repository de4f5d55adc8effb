#include "jobs/snapshots/work.h"

#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/snapshots/capture.h"
#include "jobs/snapshots/restore.h"

/* A sandbox can be stopped under it, and a content that it counts on can be collected. */
enum { MAX_TRIES = 3 };

/* Those that a pending one depends on. */
struct neighbours {
	struct snapshot previous, source;
};

static bool load(int64_t session_pk, struct take *take, struct neighbours *near, struct error *err)
{
	auto_settings struct settings settings = { 0 };
	auto_ledger struct ledger ledger = { 0 };
	struct snapshot *snapshot = &take->snapshot;

	if (!ledger_read(&ledger, err) ||
	    !snapshot_load_pending(ledger.db, session_pk, snapshot, err))
		return false;
	if (!snapshot->pk)
		return true;

	auto_stmt sqlite3_stmt *session =
		query_start(ledger.db, "SELECT id, project_id FROM session WHERE pk = ?1",
			    ARGS(session_pk), err);
	g_autofree char *source = g_strdup_printf("%" PRId64, snapshot->source);

	if (!query_find(session, "session", "of a snapshot", err) ||
	    !settings_load(ledger.db, &settings, err) ||
	    !snapshot_load_as_of(ledger.db, session_pk, INT64_MAX, snapshot->generation,
				 &near->previous, err) ||
	    (snapshot->source && !snapshot_find(ledger.db, session_pk, source, &near->source, err)))
		return false;
	take->session_id = id_from(column_text(session, 0));
	take->project = column_int(session, 1);
	take->limits = settings.limits;
	return true;
}

/* A session that has had no sandbox since its last snapshot still has that one's workspace. */
static bool carry_over(struct snapshot *snapshot, const struct snapshot *previous,
		       struct error *err)
{
	if (snapshot->cause == SNAPSHOT_TURN || (previous->pk && !snapshot_is_kept(previous)))
		return fail(err, ERR_CONFLICT,
			    "The sandbox's files were lost before it was taken.");
	snapshot->entries = previous->entries;
	snapshot->size = previous->size;
	g_strlcpy(snapshot->problem, previous->problem, sizeof(snapshot->problem));
	return true;
}

static bool prepare_restore(struct take *take, const struct neighbours *near, bool has_files,
			    struct error *err)
{
	struct snapshot *snapshot = &take->snapshot;

	if (!snapshot_check_kept(&near->source, err))
		return fail_within(err, "Restore another, or take one with allow_loss. ");
	if (has_files && !snapshot->is_torn && !snapshot->allows_loss &&
	    near->previous.status != SNAPSHOT_COMPLETE)
		return fail(
			err, ERR_CONFLICT,
			"Not all that it would replace could be saved first. To restore all the "
			"same, set allow_loss. %s",
			near->previous.problem);
	if (has_files)
		return true;
	/* Or the empty directory that is about to be made could be taken for the workspace. */
	snapshot->is_torn = true;
	if (!take_save(take, err))
		return false;
	ledger_await_durable();
	return true;
}

static bool perform(struct take *take, const struct neighbours *near, struct error *err)
{
	struct snapshot *snapshot = &take->snapshot;
	const char *session_id = take->session_id.text;
	bool has_files = fleet_has_files(session_id);

	snapshot->entries = snapshot->size = 0;
	*snapshot->problem = '\0';
	if (!has_files && !snapshot->source && !snapshot->allows_loss)
		return carry_over(snapshot, &near->previous, err);
	if (snapshot->source && !prepare_restore(take, near, has_files, err))
		return false;
	/* No process may write between the snapshot before a restore and the restore's end. */
	if (!has_files || snapshot->source || snapshot->cause == SNAPSHOT_BEFORE_RESTORE)
		fleet_stop(session_id);
	if (!fleet_borrow(session_id, &take->box, err))
		return false;

	bool ok = !snapshot->source || restore_workspace(take, err);

	/* On disk it stays torn until it is saved, so that a crash meanwhile redoes it. */
	if (ok && !capture_workspace(take, err)) {
		snapshot->is_torn &= err->kind != ERR_TOO_LARGE;
		ok = false;
	}
	fleet_return(session_id, g_steal_pointer(&take->box));
	return ok;
}

static bool conclude(struct take *take, struct error *err)
{
	int64_t session_pk = take->snapshot.session_pk, keep = take->limits.max_snapshots;

	for (bool is_saved = false, done = false; !done; is_saved = true) {
		auto_ledger struct ledger ledger = { 0 };

		if (!ledger_write_alone(&ledger, err) ||
		    (!is_saved && !snapshot_save(ledger.db, &take->snapshot, err)))
			return false;
		done = !snapshot_is_kept(&take->snapshot) || take->snapshot.generation < keep;
		if ((!done && !snapshot_expire_some(ledger.db, session_pk, keep, &done, err)) ||
		    !ledger_commit(&ledger, err))
			return false;
	}
	return true;
}

bool work_on_snapshot(int64_t session_pk, struct wakeup *wakeup, bool *found, struct error *err)
{
	struct take take = { .wakeup = wakeup };
	struct snapshot *snapshot = &take.snapshot;
	struct neighbours near;
	int tries = 0;
	bool ok;

	if (!load(session_pk, &take, &near, err))
		return false;
	*found = snapshot->pk;
	if (!*found)
		return true;
	do
		ok = perform(&take, &near, err);
	while (!ok && (err->kind == ERR_UNAVAILABLE || err->kind == ERR_INTERNAL) &&
	       ++tries < MAX_TRIES);
	if (ok) {
		snapshot->status = *snapshot->problem ? SNAPSHOT_PARTIAL : SNAPSHOT_COMPLETE;
		snapshot->is_torn = false;
	} else {
		snapshot->status = SNAPSHOT_FAILED;
		snapshot->entries = snapshot->size = 0;
		g_strlcpy(snapshot->problem, err->message, sizeof(snapshot->problem));
	}
	if (!conclude(&take, err))
		return err->kind == ERR_STALE; /* its session is deleted */
	if (*snapshot->problem)
		log_warn("Snapshot %" PRId64 " of %s %s: %s", snapshot->generation,
			 take.session_id.text, ok ? "is partial" : "failed", snapshot->problem);
	return true;
}
