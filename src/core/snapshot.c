#include "core/snapshot.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/emit.h"

enum { EXPIRY_BATCH_ROWS = 500 };

static const char *const cause_names[] = { "turn",    "request",  "fork", "before_restore",
					   "restore", "recovery", NULL };
static const char *const state_names[] = { "pending", "complete", "partial", "failed",
					   "expired", "skipped",  NULL };

enum {
	PK,
	ID,
	SESSION_PK,
	SESSION_ID,
	GENERATION,
	SOURCE,
	CAUSE,
	STATUS,
	ALLOWS_LOSS,
	IS_TORN,
	ENTRIES,
	SIZE,
	NEW_SIZE,
	PROBLEM,
	RUN_ID,
	CREATED_AT,
	FINISHED_AT
};

#define COLUMNS                                                                                    \
	", id, session_pk, (SELECT id FROM session WHERE pk = session_pk), generation, source,"    \
	" cause, status, allows_loss, is_torn, entries, size, new_size, problem, run_id,"          \
	" created_at, finished_at FROM snapshot"
#define OF_SESSION "SELECT pk" COLUMNS " WHERE session_pk = ?1"
#define NEWEST_FIRST " ORDER BY generation DESC"
#define IS_KEPT "(status = 'complete' OR status = 'partial')"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "snapshot");
	emit_text(out, "session_id", column_text(row, SESSION_ID));
	emit_int(out, "generation", column_int(row, GENERATION));
	emit_text(out, "cause", column_text(row, CAUSE));
	emit_text(out, "status", column_text(row, STATUS));
	emit_text(out, "problem", column_text(row, PROBLEM));
	emit_text(out, "run_id", column_text(row, RUN_ID));
	emit_json(out, "restored_generation", column_text(row, SOURCE));
	emit_bool(out, "blocks_tools", column_int(row, IS_TORN));
	emit_int(out, "entry_count", column_int(row, ENTRIES));
	emit_int(out, "size_bytes", column_int(row, SIZE));
	emit_int(out, "new_bytes", column_int(row, NEW_SIZE));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "finished_at", column_int(row, FINISHED_AT));
	emit_object_end(out);
}

const struct listing snapshot_listing = {
	LISTING_SQL("SELECT generation" COLUMNS " WHERE session_pk = :scope"
		    " AND status != 'expired' AND status != 'skipped'",
		    "generation"),
	.locate = "SELECT generation FROM snapshot WHERE session_pk = ?1 AND id = ?2",
	.write_row = write_row,
};

bool snapshot_write(struct db *db, int64_t pk, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, "SELECT pk" COLUMNS " WHERE pk = ?1", ARGS(pk), err);

	if (!query_find(row, "snapshot", "of this request", err))
		return false;
	write_row(out, row);
	return true;
}

static bool load(struct db *db, const char *sql, const struct query_arg *args, struct snapshot *out,
		 struct error *err)
{
	auto_stmt sqlite3_stmt *row = query_start(db, sql, args, err);
	enum query_step step = query_step(row, err);

	if (step == QUERY_FAILED)
		return false;
	*out = (struct snapshot){ .status = SNAPSHOT_SKIPPED };
	if (step == QUERY_DONE)
		return true;
	*out = (struct snapshot){ .pk = column_int(row, PK),
				  .session_pk = column_int(row, SESSION_PK),
				  .generation = column_int(row, GENERATION),
				  .source = column_int(row, SOURCE),
				  .cause = column_choice(row, CAUSE, cause_names),
				  .status = column_choice(row, STATUS, state_names),
				  .allows_loss = column_int(row, ALLOWS_LOSS),
				  .is_torn = column_int(row, IS_TORN),
				  .entries = column_int(row, ENTRIES),
				  .size = column_int(row, SIZE),
				  .new_size = column_int(row, NEW_SIZE) };
	g_strlcpy(out->problem, column_text(row, PROBLEM) ?: "", sizeof(out->problem));
	return true;
}

bool snapshot_find(struct db *db, int64_t session_pk, const char *name, struct snapshot *out,
		   struct error *err)
{
	static const char sql[] = OF_SESSION
		" AND generation > 0 AND (id = ?2 OR generation = ?2"
		" OR (?2 = 'latest' AND (status = 'pending' OR " IS_KEPT ")))" NEWEST_FIRST;

	return load(db, sql, ARGS(session_pk, name), out, err) &&
	       (out->pk || fail(err, ERR_NOT_FOUND, "The session has no snapshot %s.", name));
}

bool snapshot_check_kept(const struct snapshot *snapshot, struct error *err)
{
	static const char *const reasons[] = {
		[SNAPSHOT_PENDING] = "is still being taken.",
		[SNAPSHOT_FAILED] = "failed: ",
		[SNAPSHOT_EXPIRED] = "is no longer kept.",
		[SNAPSHOT_SKIPPED] = "was not taken: the environment has snapshots turned off.",
	};

	return snapshot_is_kept(snapshot) ||
	       fail_code(err, ERR_CONFLICT,
			 snapshot->status == SNAPSHOT_PENDING ? "snapshot_pending"
							      : "snapshot_not_kept",
			 "Snapshot %" PRId64 " %s%s", snapshot->generation,
			 reasons[snapshot->status],
			 snapshot->status == SNAPSHOT_FAILED ? snapshot->problem : "");
}

bool snapshot_load_newest(struct db *db, int64_t session_pk, struct snapshot *out,
			  struct error *err)
{
	return load(db, OF_SESSION NEWEST_FIRST, ARGS(session_pk), out, err);
}

bool snapshot_load_pending(struct db *db, int64_t session_pk, struct snapshot *out,
			   struct error *err)
{
	static const char sql[] = "SELECT pk" COLUMNS " INDEXED BY snapshot_pending"
				  " WHERE session_pk = ?1 AND status = 'pending' ORDER BY pk";

	return load(db, sql, ARGS(session_pk), out, err);
}

bool snapshot_load_as_of(struct db *db, int64_t session_pk, int64_t seq, int64_t generation,
			 struct snapshot *out, struct error *err)
{
	static const char sql[] =
		OF_SESSION " AND seq <= ?2 AND generation < ?3"
			   " AND (source IS NULL OR status != 'failed')" NEWEST_FIRST;

	return load(db, sql, ARGS(session_pk, seq, generation), out, err);
}

/* What is not a turn's comes after the last event, and so is no part of the turn that it ended. */
static bool append(struct thread *thread, const struct snapshot *snapshot, int64_t turn_pk,
		   struct error *err)
{
	static const char sql[] =
		"INSERT INTO snapshot (session_pk, generation, id, seq, run_id, cause, status, source,"
		" allows_loss, is_torn, created_at) VALUES (?1,"
		" (SELECT ifnull(max(generation), 0) + 1 FROM snapshot WHERE session_pk = ?1), ?2,"
		" ifnull((SELECT end_seq FROM runs WHERE pk = ?3), ?4 + (?3 = 0)),"
		" (SELECT id FROM runs WHERE pk = ?3), ?5, ?6, nullif(?7, 0), ?8, ?9, ?10)";
	struct id id = id_generate("snap");

	thread->has_snapshot_due |= snapshot->status == SNAPSHOT_PENDING;
	return query_run(thread->db, sql,
			 ARGS(thread->session_pk, id.text, turn_pk, thread->last_seq,
			      cause_names[snapshot->cause], state_names[snapshot->status],
			      snapshot->source, snapshot->allows_loss, snapshot->is_torn,
			      thread->now_ms),
			 err);
}

bool snapshot_ask_after_turn(struct thread *thread, const struct run *turn, struct error *err)
{
	static const char turned_off[] =
		"SELECT 1 FROM session s CROSS JOIN environment e ON e.pk = s.environment_pk"
		" WHERE s.pk = ?1 AND e.config ->> '$.snapshot.enabled' = 0";
	struct snapshot newest;
	bool is_off;

	if (!snapshot_load_newest(thread->db, thread->session_pk, &newest, err) ||
	    !query_exists(thread->db, turned_off, ARGS(thread->session_pk), &is_off, err))
		return false;
	/* In either case no tool has run. */
	return newest.is_torn || newest.status == SNAPSHOT_PENDING ||
	       append(thread,
		      &(struct snapshot){ .cause = SNAPSHOT_TURN,
					  .status = is_off ? SNAPSHOT_SKIPPED : SNAPSHOT_PENDING },
		      turn->pk, err);
}

static bool check_at_rest(const struct thread *thread, const struct snapshot *newest,
			  struct error *err)
{
	struct run turn;

	if (!run_find_turn(thread, &turn, err))
		return false;
	if (thread->status == STATUS_TERMINATED)
		return fail_code(err, ERR_CONFLICT, "session_archived",
				 "An archived session cannot change. Fork it instead.");
	if (turn.pk && turn.state != RUN_WAITING)
		return fail_code(err, ERR_CONFLICT, "session_running",
				 "The session is running. Stop it, or wait until it is idle.");
	return newest->status != SNAPSHOT_PENDING || !newest->source ||
	       fail_code(err, ERR_CONFLICT, "snapshot_pending", "A restore is under way.");
}

bool snapshot_ask(struct thread *thread, const struct snapshot *source, bool allows_loss,
		  int64_t *pk, struct error *err)
{
	struct snapshot newest, asked = { .cause = SNAPSHOT_REQUEST, .allows_loss = allows_loss };

	if (!snapshot_load_newest(thread->db, thread->session_pk, &newest, err) ||
	    !check_at_rest(thread, &newest, err))
		return false;
	if (!source && newest.is_torn && !allows_loss)
		return fail_code(err, ERR_CONFLICT, "workspace_not_restored",
				 "The workspace lacks files, since a restore failed. To go on "
				 "without them, set allow_loss.");
	if (source) {
		asked.cause = SNAPSHOT_RESTORE;
		asked.source = source->generation;
		asked.is_torn = newest.is_torn;
		if (source->status != SNAPSHOT_PENDING && !snapshot_check_kept(source, err))
			return false;
		if (!newest.is_torn &&
		    !append(thread, &(struct snapshot){ .cause = SNAPSHOT_BEFORE_RESTORE }, 0, err))
			return false;
	}
	if (!append(thread, &asked, 0, err))
		return false;
	*pk = db_inserted_pk(thread->db);
	/* Only the newest can hold tools back. */
	return query_run(thread->db, "UPDATE snapshot SET is_torn = FALSE WHERE pk = ?1",
			 ARGS(newest.pk), err) &&
	       thread_log_change(thread, NULL, err);
}

bool snapshot_ask_for_recovery(struct thread *thread, const struct snapshot *source,
			       struct error *err)
{
	static const char again[] =
		"UPDATE snapshot SET status = 'pending', problem = NULL, finished_at = NULL WHERE pk = ?1";

	if (source->is_torn) {
		thread->has_snapshot_due = true;
		return query_run(thread->db, again, ARGS(source->pk), err);
	}
	return append(thread,
		      &(struct snapshot){ .cause = SNAPSHOT_RECOVERY,
					  .source = source->generation,
					  .is_torn = true },
		      0, err);
}

bool snapshot_save(struct db *db, const struct snapshot *snapshot, struct error *err)
{
	static const char sql[] =
		"UPDATE snapshot SET status = ?2, is_torn = ?3, entries = ?4, size = ?5, new_size = ?6,"
		" problem = nullif(?7, ''), finished_at = iif(?2 = 'pending', NULL, ?8)"
		" WHERE pk = ?1 AND status = 'pending'";
	int64_t changes;

	return query_run(db, sql,
			 ARGS(snapshot->pk, state_names[snapshot->status], snapshot->is_torn,
			      snapshot->entries, snapshot->size, snapshot->new_size,
			      snapshot->problem, clock_wall_ms()),
			 err) &&
	       query_integer(db, "SELECT changes()", NULL, &changes, err) &&
	       (changes || fail(err, ERR_STALE, "Its session is deleted."));
}

bool snapshot_expire_some(struct db *db, int64_t session_pk, int64_t keep, bool *done,
			  struct error *err)
{
	/* A restore or a fork may be about to read any of them. */
	static const char oldest_to_keep[] =
		"SELECT generation FROM snapshot WHERE session_pk = ?1 AND " IS_KEPT
		" AND NOT EXISTS (SELECT 1 FROM fork WHERE source_pk = ?1)"
		" AND NOT EXISTS (SELECT 1 FROM snapshot INDEXED BY snapshot_pending"
		" WHERE session_pk = ?1 AND status = 'pending' AND source)" NEWEST_FIRST
		" LIMIT 1 OFFSET ?2 - 1";
	static const char expire[] =
		"UPDATE snapshot SET status = 'expired', problem = NULL WHERE session_pk = ?1"
		" AND generation < ?2 AND status != 'expired' AND status != 'skipped'";
	static const char erase[] =
		"DELETE FROM snapshot_entry WHERE pk IN (SELECT pk FROM snapshot_entry"
		" WHERE session_pk = ?1 AND died <= ?2 LIMIT ?3)";
	int64_t oldest, erased = 0;

	if (!query_integer(db, oldest_to_keep, ARGS(session_pk, keep), &oldest, err))
		return false;
	if (oldest && (!query_run(db, expire, ARGS(session_pk, oldest), err) ||
		       !query_run(db, erase, ARGS(session_pk, oldest, EXPIRY_BATCH_ROWS), err) ||
		       !query_integer(db, "SELECT changes()", NULL, &erased, err)))
		return false;
	*done = erased < EXPIRY_BATCH_ROWS;
	return true;
}
