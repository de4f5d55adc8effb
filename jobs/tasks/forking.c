#include "jobs/tasks/forking.h"

#include "base/clock.h"
#include "core/session.h"
#include "core/snapshot_entry.h"
#include "jobs/ledger.h"
#include "jobs/snapshots/curator.h"

enum { BATCH_MS = 5, PAUSE_US = 500, AWAIT_MS = 20 };

struct fork {
	int64_t source_pk, source_thread_pk, seq;
	bool has_workspace;
	int64_t stage, cursor;
	struct snapshot snapshot; /* of the source, at `seq` */
};

/*
 * One table's rows. `next` gives the key of the first after ?1, of the source's session ?2 or
 * thread ?3, up to the event ?4 or in the generation ?5. `copy` gives the row ?1 to the fork's
 * session ?4 or thread ?5.
 */
#define NEXT(key, table, condition)                                                                \
	"SELECT " key " FROM " table " WHERE " key " > ?1 AND ?5 = ?5 AND " condition              \
	" ORDER BY " key
/* A mark is the key of a transcript's entry, and so becomes that of the entry in the same place. */
#define MARK(column)                                                                                  \
	"ifnull((SELECT pk FROM (SELECT pk, row_number() OVER (ORDER BY pk) AS place FROM transcript" \
	" WHERE thread_pk = ?5) WHERE place = (SELECT count(*) FROM transcript"                       \
	" WHERE thread_pk = ?3 AND pk <= " column ")), 0)"
#define ID_OF(thread) "(SELECT id FROM thread WHERE pk = " thread ")"

static const struct stage {
	const char *next, *copy;
} stages[] = {
	/* A message that was still waiting belongs to a later turn. */
	{ NEXT("seq", "event", "session_pk = ?2 AND seq <= ?4"),
	  "INSERT INTO event (session_pk, seq, thread_pk, id, type, processed_at, superseded, body)"
	  " SELECT ?4, seq, ?5, id, type, processed_at, processed_at IS NULL,"
	  " iif(type GLOB 'session.thread_*', replace(body, " ID_OF("?3") ", " ID_OF(
		  "?5") "), body)"
			" FROM event WHERE session_pk = ?2 AND seq = ?1" },
	{ NEXT("pk", "transcript", "thread_pk = ?3 AND seq <= ?4"),
	  "INSERT INTO transcript (thread_pk, seq, entry)"
	  " SELECT ?5, seq, entry FROM transcript WHERE pk = ?1" },
	{ NEXT("pk", "context", "thread_pk = ?3 AND seq <= ?4"),
	  "INSERT INTO context (thread_pk, seq, summarised_pk, no_media_pk, no_opaque_pk, summary,"
	  " system) SELECT ?5, seq, " MARK("summarised_pk") ", " MARK("no_media_pk") ", " MARK(
		  "no_opaque_pk") ", summary, system FROM context WHERE pk = ?1" },
	{ NEXT("pk", "thinking", "session_pk = ?2 AND seq <= ?4"),
	  "INSERT INTO thinking (session_pk, seq, id, body)"
	  " SELECT ?4, seq, id, body FROM thinking WHERE pk = ?1 AND ?5" },
	/* So that no call gets an id that is in the transcript already. */
	{ NEXT("pk", "tool_call", "thread_pk = ?3 AND seq <= ?4"),
	  "INSERT INTO tool_call (thread_pk, seq, event_id, call_id, name, custom, state, created_at)"
	  " SELECT ?5, seq, event_id, call_id, name, custom, 'done', created_at FROM tool_call"
	  " WHERE pk = ?1" },
	{ NEXT("pk", "snapshot_entry INDEXED BY snapshot_entry_by_session",
	       SNAPSHOT_ENTRY_IN("?2", "?5")),
	  "INSERT INTO snapshot_entry (session_pk, directory, name, born, mode, size, mtime, stamp,"
	  " is_unreadable, target, content_pk) SELECT ?4, directory, name, 1, mode, size, mtime, 0,"
	  " is_unreadable, target, content_pk FROM snapshot_entry WHERE pk = ?1 AND ?5" },
};

static bool load(const struct ledger *ledger, struct fork *out, struct error *err)
{
	static const char sql[] =
		"SELECT source_pk, (SELECT pk FROM thread WHERE session_pk = source_pk"
		" AND parent_pk IS NULL), seq, has_workspace, stage, cursor FROM fork WHERE pk = ?1";
	auto_stmt sqlite3_stmt *row =
		query_start(ledger->db, sql, ARGS(ledger->thread.session_pk), err);

	if (!query_find(row, "fork", ledger->thread.session_id.text, err))
		return false;
	*out = (struct fork){ column_int(row, 0), column_int(row, 1), column_int(row, 2),
			      column_int(row, 3), column_int(row, 4), .cursor = column_int(row, 5) };
	return !out->has_workspace || snapshot_load_as_of(ledger->db, out->source_pk, out->seq,
							  INT64_MAX, &out->snapshot, err);
}

static bool claim(const struct job *job, struct fork *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	int64_t stalls;

	return ledger_write(&ledger, job->thread_pk, job->run_pk, err) && load(&ledger, out, err) &&
	       run_claim(&ledger.thread, &ledger.run, &stalls, err) && ledger_commit(&ledger, err);
}

static bool copy_row(const struct thread *thread, struct fork *fork, struct error *err)
{
	const struct stage *stage = &stages[fork->stage];

	if (!query_integer(thread->db, stage->next,
			   ARGS(fork->cursor, fork->source_pk, fork->source_thread_pk, fork->seq,
				fork->snapshot.generation),
			   &fork->cursor, err))
		return false;
	fork->stage += !fork->cursor;
	return !fork->cursor ||
	       query_run(thread->db, stage->copy,
			 ARGS(fork->cursor, fork->source_pk, fork->source_thread_pk,
			      thread->session_pk, thread->pk),
			 err);
}

/* Generation 0 stands for all the source's earlier ones, which the fork does not get. */
static bool add_snapshots(const struct thread *thread, const struct fork *fork, struct error *err)
{
	static const char earlier[] =
		"INSERT INTO snapshot (session_pk, generation, id, seq, cause, status, created_at)"
		" SELECT ?1, 0, '', seq, 'fork', 'expired', created_at FROM snapshot"
		" WHERE session_pk = ?2 AND seq <= ?3 ORDER BY generation LIMIT 1";
	static const char first[] =
		"INSERT INTO snapshot (session_pk, generation, id, seq, cause, status, entries, size,"
		" problem, created_at, finished_at) SELECT ?1, 1, ?2, ifnull(s.seq, ?3), 'fork',"
		" ifnull(s.status, 'complete'), ifnull(s.entries, 0), ifnull(s.size, 0), s.problem, ?4, ?4"
		" FROM snapshot z LEFT JOIN snapshot s ON s.pk = ?5"
		" WHERE z.session_pk = ?1 AND z.generation = 0";
	struct id id = id_generate("snap");

	return query_run(thread->db, earlier, ARGS(thread->session_pk, fork->source_pk, fork->seq),
			 err) &&
	       query_run(thread->db, first,
			 ARGS(thread->session_pk, id.text, fork->seq, thread->now_ms,
			      fork->snapshot.pk),
			 err);
}

static bool conclude(struct ledger *ledger, const struct fork *fork, bool is_whole,
		     struct error *err)
{
	static const char reveal[] = "UPDATE session SET deleted_at = NULL WHERE pk = ?1";
	struct thread *thread = &ledger->thread;

	if (!query_run(thread->db, "DELETE FROM fork WHERE pk = ?1", ARGS(thread->session_pk), err))
		return false;
	if (!is_whole)
		return run_set_error(thread, &ledger->run, "workspace_not_kept", err) &&
		       run_save(thread, &ledger->run, RUN_FAILED, err) &&
		       session_delete(thread, err);
	return add_snapshots(thread, fork, err) &&
	       query_run(thread->db, reveal, ARGS(thread->session_pk), err) &&
	       thread_log_change(thread, status_names[STATUS_IDLE], err) &&
	       run_save(thread, &ledger->run, RUN_COMPLETED, err);
}

static bool copy_some(const struct job *job, bool *done, struct error *err)
{
	static const char note[] = "UPDATE fork SET stage = ?2, cursor = ?3 WHERE pk = ?1";
	auto_ledger struct ledger ledger = { 0 };
	struct fork fork;

	if (!ledger_write(&ledger, job->thread_pk, job->run_pk, err) || !load(&ledger, &fork, err))
		return false;

	bool can_be_had = !fork.snapshot.pk || snapshot_is_kept(&fork.snapshot);
	int64_t end_ms = clock_steady_ms() + BATCH_MS, count = G_N_ELEMENTS(stages);

	while (can_be_had && fork.stage < count && clock_steady_ms() < end_ms) {
		if (!copy_row(&ledger.thread, &fork, err))
			return false;
	}
	*done = !can_be_had || fork.stage == count;
	return (*done ? conclude(&ledger, &fork, can_be_had, err)
		      : query_run(ledger.db, note,
				  ARGS(ledger.thread.session_pk, fork.stage, fork.cursor), err)) &&
	       ledger_commit(&ledger, err);
}

bool forking_execute(const struct job *job, struct error *err)
{
	struct fork fork;
	bool done = false;

	if (!claim(job, &fork, err))
		return false;
	if (fork.snapshot.pk && fork.snapshot.status == SNAPSHOT_PENDING &&
	    !curator_await(fork.source_pk, job->wakeup, err))
		return false;
	while (copy_some(job, &done, err)) {
		if (done)
			return true;
		g_usleep(PAUSE_US); /* or no other writer might get the lock */
	}
	return false;
}

static bool is_source(int64_t session_pk, bool *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       query_exists(ledger.db, "SELECT 1 FROM fork WHERE source_pk = ?1", ARGS(session_pk),
			    out, err);
}

bool forking_await_source(int64_t session_pk, struct wakeup *wakeup, struct error *err)
{
	bool is_needed;

	while (is_source(session_pk, &is_needed, err)) {
		if (!is_needed)
			return true;
		wakeup_wait(wakeup, AWAIT_MS);
	}
	return false;
}
