#include "core/search.h"

#include <inttypes.h>

#include "base/emit.h"
#include "core/search_index.h"
#include "core/search_terms.h"

/* Each word is one more list to walk through. */
enum { MAX_WORDS = 64 };

const struct field search_query[] = {
	{ MEMBER("q", FIELD_TEXT), .required = true, .max = 1000,
	  .doc = "Words that must all occur. Quote a phrase, and end a word's start with *." },
	{ MEMBER("session_id", FIELD_TEXT) },
	{ MEMBER("agent_id", FIELD_TEXT) },
	PAGE_FIELDS,
	{ 0 },
};

enum { KEY, ID, TYPED, SESSION_ID, TITLE, AGENT_ID, EVENT_ID, SEQ, TYPE, BODY, CREATED_AT };

static void write_row(GString *out, sqlite3_stmt *row)
{
	g_autoptr(GArray) terms = search_terms_parse(column_text(row, TYPED));
	const char *body = column_text(row, BODY);
	g_autoptr(GString) text =
		body ? search_index_text_of(body) : g_string_new(column_text(row, TITLE));

	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "search_result");
	emit_text(out, "source", column_text(row, TYPE) ?: "title");
	emit_text(out, "session_id", column_text(row, SESSION_ID));
	emit_text(out, "session_title", column_text(row, TITLE));
	emit_text(out, "agent_id", column_text(row, AGENT_ID));
	emit_text(out, "event_id", column_text(row, EVENT_ID));
	if (body)
		emit_int(out, "seq", column_int(row, SEQ));
	else
		emit_null(out, "seq");
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	search_terms_write_snippet(out, terms, text->str, text->len);
	emit_object_end(out);
}

/* In this order the index stops at a page's end, whereas a ranking would have to read all of it. */
static const struct listing listing = {
	LISTING_SQL("SELECT w.rowid, 'srch_' || w.rowid, :q, s.id, s.title, a.id, e.id, e.seq,"
		    " e.type, e.body, ifnull(e.processed_at, s.created_at) FROM search_word w"
		    " CROSS JOIN search_entry n ON n.pk = w.rowid"
		    " CROSS JOIN session s ON s.pk = n.session_pk"
		    " CROSS JOIN agent a ON a.pk = s.agent_pk"
		    " LEFT JOIN event e ON e.session_pk = s.pk AND e.seq = n.seq"
		    " WHERE search_word MATCH :match AND s.project_id = :scope"
		    " AND s.deleted_at IS NULL",
		    "w.rowid"),
	.locate = "SELECT pk FROM search_entry WHERE pk = substr(?2, 6)",
	.write_row = write_row,
};

bool search_write(struct db *db, int64_t project, json_object *query, GString *out,
		  struct error *err)
{
	static const struct {
		const char *name, *tag, *sql;
	} filters[] = {
		{ "session_id", SEARCH_SESSION_TAG,
		  "SELECT pk FROM session WHERE project_id = ?1 AND id = ?2" },
		{ "agent_id", SEARCH_AGENT_TAG,
		  "SELECT pk FROM agent WHERE project_id = ?1 AND id = ?2" },
	};
	g_autoptr(GArray) terms = search_terms_parse(json_get_text(query, "q"));
	/* No entry has this tag, so text without a word finds nothing. */
	g_autoptr(GString) match = g_string_new(terms->len ? "" : "\"" SEARCH_SESSION_TAG "\"");

	if (search_terms_count_words(terms) > MAX_WORDS)
		return fail_field(err, "q", "has more than %d words.", MAX_WORDS);
	if (search_terms_have_short_prefix(terms))
		return fail_field(err, "q", "needs at least three letters before a *.");
	for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
		const char *id = json_get_text(query, filters[i].name);
		int64_t pk;

		if (!id)
			continue;
		if (!query_integer(db, filters[i].sql, ARGS(project, id), &pk, err))
			return false;
		g_string_append_printf(match, " \"%s%" PRId64 "\"", filters[i].tag, pk);
	}
	search_terms_append_query(match, terms);
	json_object_object_add(query, "match", json_object_new_string(match->str));
	return page_write(db, &listing, project, query, out, err);
}
