#include "jobs/tasks/forking.h"

#include "base/clock.h"
#include "core/session.h"
#include "core/snapshot_entry.h"
#include "jobs/ledger.h"
#include "jobs/snapshots/curator.h"

enum { BATCH_MS = 5, PAUSE_US = 500, AWAIT_MS = 20 };

struct fork {
	int64_t source_pk, seq;
	int64_t stage, cursor;
	struct snapshot snapshot; /* of the source, at `seq` */
};

/* The rows of a table, as t, beside the fork ?1, as f. */
#define FROM(table) " FROM fork f CROSS JOIN " table " t WHERE f.pk = ?1"
#define NEXT_BY_SEQ(table, owner)                                                                  \
	"SELECT t.pk" FROM(table) " AND " owner " AND t.seq <= f.seq AND t.pk > ?2 ORDER BY t.pk"
#define OF_THREAD "t.thread_pk = f.source_thread_pk"
#define ROW_OF(table) FROM(table) " AND t.pk = ?2"
/* A mark is the key of a transcript's entry, and so becomes that of the entry in the same place. */
#define MARK(column)                                                                               \
	" ifnull((SELECT pk FROM (SELECT pk, row_number() OVER (ORDER BY pk) AS place"             \
	" FROM transcript WHERE thread_pk = f.thread_pk) WHERE place = (SELECT count(*)"           \
	" FROM transcript WHERE thread_pk = f.source_thread_pk AND pk <= t." column ")), 0)"

/* For one table: the key of the source's first row after ?2, and how to copy the row ?2. */
static const struct stage {
	const char *next, *copy;
} stages[] = {
	/* clang-format off */
	/* A message that was still waiting belongs to a later turn, and so leaves the queue. */
	{ "SELECT ?2 + 1 FROM fork WHERE pk = ?1 AND ?2 < seq",
	  "INSERT INTO event (session_pk, seq, thread_pk, id, type, processed_at, superseded, body)"
	  " SELECT f.pk, t.seq, f.thread_pk, id, type, processed_at, processed_at IS NULL,"
	  " iif(type GLOB 'session.thread_*',"
	  " replace(body, (SELECT id FROM thread WHERE pk = f.source_thread_pk),"
	  " (SELECT id FROM thread WHERE pk = f.thread_pk)), body)"
	  FROM("event") " AND session_pk = f.source_pk AND t.seq = ?2" },
	{ NEXT_BY_SEQ("transcript", OF_THREAD),
	  "INSERT INTO transcript (thread_pk, seq, entry)"
	  " SELECT f.thread_pk, t.seq, entry" ROW_OF("transcript") },
	{ NEXT_BY_SEQ("context", OF_THREAD),
	  "INSERT INTO context (thread_pk, seq, summary, system, summarised_pk, no_media_pk,"
	  " no_opaque_pk) SELECT f.thread_pk, t.seq, summary, system," MARK("summarised_pk") ","
	  MARK("no_media_pk") "," MARK("no_opaque_pk") ROW_OF("context") },
	{ NEXT_BY_SEQ("thinking", "session_pk = f.source_pk"),
	  "INSERT INTO thinking (session_pk, seq, id, body)"
	  " SELECT f.pk, t.seq, id, body" ROW_OF("thinking") },
	/* So that no call gets an id that is in the transcript already. */
	{ NEXT_BY_SEQ("tool_call", OF_THREAD),
	  "INSERT INTO tool_call (thread_pk, seq, event_id, call_id, name, custom, state,"
	  " created_at) SELECT f.thread_pk, t.seq, event_id, call_id, name, custom, 'done',"
	  " created_at" ROW_OF("tool_call") },
	{ "SELECT t.pk FROM fork f CROSS JOIN snapshot_entry t INDEXED BY snapshot_entry_by_session"
	  " WHERE f.pk = ?1 AND" SNAPSHOT_ENTRY_IN("f.source_pk", "f.generation")
	  " AND t.pk > ?2 ORDER BY t.pk",
	  "INSERT INTO snapshot_entry (session_pk, directory, name, born, mode, size, mtime, stamp,"
	  " is_unreadable, target, content_pk) SELECT f.pk, directory, name, 1, mode, size, mtime,"
	  " 0, is_unreadable, target, content_pk" ROW_OF("snapshot_entry") },
	/* clang-format on */
};

/* Which generation it gets is settled only once none is pending, so it is looked up each time. */
static bool load(const struct ledger *ledger, struct fork *out, struct error *err)
{
	static const char sql[] =
		"SELECT source_pk, seq, stage, cursor, has_workspace FROM fork WHERE pk = ?1";
	int64_t pk = ledger->thread.session_pk;
	auto_stmt sqlite3_stmt *row = query_start(ledger->db, sql, ARGS(pk), err);

	if (!query_find(row, "fork", ledger->thread.session_id.text, err))
		return false;
	*out = (struct fork){ column_int(row, 0), column_int(row, 1), column_int(row, 2),
			      .cursor = column_int(row, 3) };
	if (!column_int(row, 4))
		return true;
	query_release(&row);
	return snapshot_load_as_of(ledger->db, out->source_pk, out->seq, INT64_MAX, &out->snapshot,
				   err) &&
	       query_run(ledger->db, "UPDATE fork SET generation = ?2 WHERE pk = ?1",
			 ARGS(pk, out->snapshot.generation), err);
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

	if (!query_integer(thread->db, stage->next, ARGS(thread->session_pk, fork->cursor),
			   &fork->cursor, err))
		return false;
	fork->stage += !fork->cursor;
	return !fork->cursor ||
	       query_run(thread->db, stage->copy, ARGS(thread->session_pk, fork->cursor), err);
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
