#include "core/search_index.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "base/words.h"

enum {
	MAX_TEXT_BYTES = 256 << 10,
	STEP_BYTES = 24 << 10,
	ROW_COST_BYTES = 10,
	ENTRY_COST_BYTES = 100, /* so that many small entries fill a step, too */
	SCRUB_STEP_PAGES = 32,
	/*
	 * In SQLite 3.40 each scrub adds up to two levels to the index, which it takes for corrupt
	 * at 2,000. Only emptying it takes them away again.
	 */
	MAX_SCRUBS = 800,
	TITLE_SEQ = 0,
};

struct entry {
	int64_t session_pk, seq;
	char *words;
};

/* What one step has read, and is to write. */
struct batch {
	GArray *entries;
	size_t bytes;		      /* how much work it is */
	int64_t session_pk, event_pk; /* how far it has read */
	int64_t deleted_pk;	      /* the session that event_pk deletes, or 0 */
};

static void clear_entry(void *entry)
{
	g_free(((struct entry *)entry)->words);
}

bool search_index_is_behind(struct db *db, bool *out, struct error *err)
{
	static const char sql[] =
		"SELECT 1 FROM search_progress WHERE event_pk < (SELECT max(pk) FROM event)"
		" OR session_pk < (SELECT max(pk) FROM session)"
		" OR entry_pk < (SELECT max(pk) FROM search_entry)";

	return query_exists(db, sql, NULL, out, err);
}

bool search_index_has_remains(struct db *db, bool *out, struct error *err)
{
	static const char sql[] = "SELECT 1 FROM search_progress WHERE has_remains OR is_scrubbing";

	return query_exists(db, sql, NULL, out, err);
}

GString *search_index_text_of(const char *body)
{
	auto_json json_object *event = json_parse_stored(body);
	GString *text = g_string_new(NULL);

	json_each(block, json_get(event, "content")) {
		if (!json_text_is(block, "type", "text"))
			continue;
		g_string_append(text, text->len ? "\n" : "");
		json_append_text(text, block, "text");
	}
	return g_string_truncate(text, text_prefix_size(text->str, text->len, MAX_TEXT_BYTES));
}

/* Both queries start with these. */
enum { KEY, SESSION_PK, AGENT_PK, TITLE, SEQ, TYPE, BODY };

static void add_entry(struct batch *batch, sqlite3_stmt *row, int64_t seq, const GString *text)
{
	struct entry entry = { column_int(row, SESSION_PK), .seq = seq };
	GString *words = g_string_sized_new(text->len + ENTRY_COST_BYTES);

	words_append(words, text->str, text->len);
	g_string_append_printf(words, SEARCH_SESSION_TAG "%" PRId64 " " SEARCH_AGENT_TAG "%" PRId64,
			       entry.session_pk, column_int(row, AGENT_PK));
	batch->bytes += words->len + ENTRY_COST_BYTES;
	entry.words = g_string_free(words, false);
	g_array_append_val(batch->entries, entry);
}

static void add_title(struct batch *batch, sqlite3_stmt *row)
{
	g_autoptr(GString) title = g_string_new(column_text(row, TITLE));

	add_entry(batch, row, TITLE_SEQ, title);
}

static bool read_sessions(struct db *db, struct batch *batch, struct error *err)
{
	static const char sql[] =
		"SELECT pk, pk, agent_pk, title FROM session"
		" WHERE pk > (SELECT session_pk FROM search_progress) ORDER BY pk";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, NULL, err);
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW && batch->bytes < STEP_BYTES) {
		batch->session_pk = column_int(row, KEY);
		batch->bytes += ROW_COST_BYTES;
		if (column_text(row, TITLE))
			add_title(batch, row);
	}
	return step != QUERY_FAILED;
}

/*
 * SQLite reuses the highest key if its row is deleted, but a purge keeps session.deleted, which is
 * its session's last event. A queued message is taken when it is appended again, as processed.
 */
static bool read_events(struct db *db, struct batch *batch, struct error *err)
{
	static const char sql[] =
		"SELECT e.pk, s.pk, s.agent_pk, s.title, e.seq, CASE"
		" WHEN e.type = 'session.deleted' THEN 'deletion'"
		" WHEN s.deleted_at > 0 OR e.processed_at IS NULL THEN ''"
		" WHEN e.type = 'user.message' OR e.type = 'agent.message' THEN 'message'"
		" WHEN e.type = 'session.updated' AND json_type(e.body, '$.title') IS NOT NULL"
		" THEN 'title' ELSE '' END, iif(e.type GLOB '*.message', e.body, NULL)"
		" FROM event e CROSS JOIN session s ON s.pk = e.session_pk"
		" WHERE e.pk > (SELECT event_pk FROM search_progress) ORDER BY e.pk";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, NULL, err);
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW && batch->bytes < STEP_BYTES &&
	       !batch->deleted_pk) {
		const char *type = column_text(row, TYPE);

		batch->event_pk = column_int(row, KEY);
		batch->bytes += ROW_COST_BYTES;
		if (!strcmp(type, "deletion")) {
			batch->deleted_pk = column_int(row, SESSION_PK);
		} else if (!strcmp(type, "title")) {
			add_title(batch, row);
		} else if (!strcmp(type, "message")) {
			g_autoptr(GString) text = search_index_text_of(column_text(row, BODY));

			add_entry(batch, row, column_int(row, SEQ), text);
		}
	}
	return step != QUERY_FAILED;
}

/* Erases a step's worth of a session's entries, up to `max_seq`. */
static bool erase(struct db *db, int64_t session_pk, int64_t max_seq, bool *done, struct error *err)
{
	static const char first[] = "SELECT pk, length(CAST(words AS BLOB)) FROM search_entry"
				    " WHERE session_pk = ?1 AND seq <= ?2";
	static const char unindex[] =
		"INSERT INTO search_word (search_word, rowid, words) SELECT 'delete', pk, words"
		" FROM search_entry, search_progress p WHERE pk = ?1 AND pk <= p.entry_pk";

	*done = false;
	for (int64_t bytes = 0; bytes < STEP_BYTES;) {
		auto_stmt sqlite3_stmt *row =
			query_start(db, first, ARGS(session_pk, max_seq), err);
		enum query_step step = query_step(row, err);

		if (step != QUERY_ROW)
			return (*done = step == QUERY_DONE);

		int64_t pk = column_int(row, 0);

		bytes += column_int(row, 1) + ENTRY_COST_BYTES;
		query_release(&row);
		if (!query_run(db, unindex, ARGS(pk), err) ||
		    !query_run(db, "DELETE FROM search_entry WHERE pk = ?1", ARGS(pk), err))
			return false;
	}
	return true;
}

/* Until a deleted session has no entry left, its event stays ahead. */
static bool erase_deleted(struct db *db, struct batch *batch, struct error *err)
{
	static const char note[] =
		"UPDATE search_progress SET has_remains = TRUE"
		" WHERE EXISTS (SELECT 1 FROM search_entry WHERE session_pk = ?1)";
	bool done;

	if (!query_run(db, note, ARGS(batch->deleted_pk), err) ||
	    !erase(db, batch->deleted_pk, INT64_MAX, &done, err))
		return false;
	batch->event_pk -= !done;
	return true;
}

static bool store(struct db *db, struct batch *batch, struct error *err)
{
	static const char insert[] =
		"INSERT INTO search_entry (session_pk, seq, words) VALUES (?1, ?2, ?3)";
	static const char advance[] = "UPDATE search_progress SET session_pk = max(session_pk, ?1),"
				      " event_pk = max(event_pk, ?2)";

	for (unsigned i = 0; i < batch->entries->len; i++) {
		const struct entry *entry = &g_array_index(batch->entries, struct entry, i);
		bool done;

		if (entry->seq == TITLE_SEQ && !erase(db, entry->session_pk, TITLE_SEQ, &done, err))
			return false;
		if (!query_run(db, insert, ARGS(entry->session_pk, entry->seq, entry->words), err))
			return false;
	}
	return (!batch->deleted_pk || erase_deleted(db, batch, err)) &&
	       query_run(db, advance, ARGS(batch->session_pk, batch->event_pk), err);
}

/* Indexes a step's worth of entries: those just stored, unless the index has been emptied. */
static bool index_entries(struct db *db, bool *done, struct error *err)
{
	static const char waiting[] =
		"SELECT pk, length(CAST(words AS BLOB)) FROM search_entry"
		" WHERE pk > (SELECT entry_pk FROM search_progress) ORDER BY pk";
	static const char insert[] =
		"INSERT INTO search_word (rowid, words) SELECT pk, words FROM search_entry"
		" WHERE pk > (SELECT entry_pk FROM search_progress) AND pk <= ?1 ORDER BY pk";
	auto_stmt sqlite3_stmt *row = query_start(db, waiting, NULL, err);
	enum query_step step;
	int64_t last = 0;

	for (int64_t bytes = 0; (step = query_step(row, err)) == QUERY_ROW && bytes < STEP_BYTES;) {
		last = column_int(row, 0);
		bytes += column_int(row, 1) + ENTRY_COST_BYTES;
	}
	query_release(&row);
	*done = step == QUERY_DONE;
	if (!last || step == QUERY_FAILED)
		return step != QUERY_FAILED;
	return query_run(db, insert, ARGS(last), err) &&
	       query_run(db, "UPDATE search_progress SET entry_pk = ?1", ARGS(last), err);
}

bool search_index_advance(struct db *db, bool *done, struct error *err)
{
	g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
	struct batch batch = { .entries = entries };

	g_array_set_clear_func(entries, clear_entry);
	if (!read_sessions(db, &batch, err) || !read_events(db, &batch, err))
		return false;

	auto_txn struct db *txn = db_begin_write(db, err);

	if (!txn || !store(txn, &batch, err) || !index_entries(txn, done, err))
		return false;
	*done &= batch.bytes < STEP_BYTES && !batch.deleted_pk;
	return db_commit(txn, err);
}

/* A negative count starts to merge all of the index into one piece, and a positive one goes on. */
static bool merge(struct db *db, int pages, struct error *err)
{
	static const char sql[] =
		"INSERT INTO search_word (search_word, rank) VALUES ('merge', ?1)";
	/* FTS5 documents that fewer than two changes mean that it found nothing to do. */
	static const char note[] =
		"UPDATE search_progress SET is_scrubbing = total_changes() - ?1 >= 2";
	int64_t before;

	return query_integer(db, "SELECT total_changes()", NULL, &before, err) &&
	       query_run(db, sql, ARGS(pages), err) && query_run(db, note, ARGS(before), err);
}

static bool start_scrub(struct db *db, struct error *err)
{
	static const char count[] = "UPDATE search_progress SET has_remains = FALSE,"
				    " scrubs = (scrubs + 1) % ?1 RETURNING scrubs";
	static const char empty[] = "INSERT INTO search_word (search_word) VALUES ('delete-all')";
	int64_t scrubs;

	if (!query_integer(db, count, ARGS(MAX_SCRUBS), &scrubs, err))
		return false;
	if (scrubs)
		return merge(db, -SCRUB_STEP_PAGES, err);
	return query_run(db, empty, NULL, err) &&
	       query_run(db, "UPDATE search_progress SET entry_pk = 0", NULL, err);
}

bool search_index_scrub(struct db *db, bool *done, struct error *err)
{
	static const char is_over[] = "SELECT 1 FROM search_progress WHERE NOT is_scrubbing";
	auto_txn struct db *txn = db_begin_write(db, err);
	bool is_new;

	return txn && query_exists(txn, is_over, NULL, &is_new, err) &&
	       (is_new ? start_scrub(txn, err) : merge(txn, SCRUB_STEP_PAGES, err)) &&
	       query_exists(txn, is_over, NULL, done, err) && db_commit(txn, err);
}
