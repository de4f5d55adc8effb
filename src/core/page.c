#include "core/page.h"

#include <inttypes.h>
#include <string.h>

#include "base/emit.h"
#include "base/timestamp.h"

enum { DEFAULT_LIMIT = 20, MAX_PAGE_NUMBER = 1000000, PAGE_SOFT_MAX_BYTES = 16 << 20 };

/* A cursor is this prefix, the order, the direction and a key: "page_dn42". */
#define CURSOR_PREFIX "page_"
enum { ASCENDING = 'a', DESCENDING = 'd', NEXT = 'n', PREVIOUS = 'p' };

struct walk {
	struct db *db;
	const struct listing *listing;
	json_object *query;
	int64_t scope, from_ms, to_ms;
	char order;
	int64_t after; /* the key before the page's first row; 0 at the start of the list */
	int64_t skip;
	int64_t limit;
	bool backwards; /* by before_id, where has_more speaks of what lies before */
};

static bool read_bound(json_object *query, const char *name, int64_t adjust, int64_t *bound,
		       struct error *err)
{
	const char *text = json_get_text(query, name);

	if (!text)
		return true;
	if (!timestamp_parse(text, bound))
		return fail_field(err, name, "must be an RFC 3339 time.");
	*bound += adjust;
	return true;
}

static bool read_bounds(struct walk *walk, struct error *err)
{
	int64_t gt = 0, gte = 0, lt = INT64_MAX, lte = INT64_MAX;

	if (!read_bound(walk->query, "created_at[gt]", 1, &gt, err) ||
	    !read_bound(walk->query, "created_at[gte]", 0, &gte, err) ||
	    !read_bound(walk->query, "created_at[lt]", -1, &lt, err) ||
	    !read_bound(walk->query, "created_at[lte]", 0, &lte, err))
		return false;
	walk->from_ms = MAX(gt, gte);
	walk->to_ms = MIN(lt, lte);
	return true;
}

static void bind_parameter(const struct walk *walk, sqlite3_stmt *stmt, int index, int64_t after)
{
	const char *name = sqlite3_bind_parameter_name(stmt, index) + strlen(":");
	json_object *value = json_get(walk->query, name);

	if (!strcmp(name, "scope"))
		sqlite3_bind_int64(stmt, index, walk->scope);
	else if (!strcmp(name, "after"))
		sqlite3_bind_int64(stmt, index, after);
	else if (!strcmp(name, "from"))
		sqlite3_bind_int64(stmt, index, walk->from_ms);
	else if (!strcmp(name, "to"))
		sqlite3_bind_int64(stmt, index, walk->to_ms);
	else if (json_object_is_type(value, json_type_int) ||
		 json_object_is_type(value, json_type_boolean))
		sqlite3_bind_int64(stmt, index, json_object_get_int64(value));
	else if (value)
		sqlite3_bind_text(stmt, index, json_object_get_string(value), -1, SQLITE_TRANSIENT);
}

static sqlite3_stmt *start(const struct walk *walk, bool ascending, struct error *err)
{
	const char *sql = ascending ? walk->listing->ascending : walk->listing->descending;
	sqlite3_stmt *stmt = query_start(walk->db, sql, NULL, err);
	int64_t after = walk->after ?: ascending ? 0 : INT64_MAX;

	for (int index = 1; stmt && index <= sqlite3_bind_parameter_count(stmt); index++)
		bind_parameter(walk, stmt, index, after);
	return stmt;
}

/* Turns "the page before key `after`" into a place to walk forward from. */
static bool step_back(struct walk *walk, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = start(walk, walk->order != ASCENDING, err);
	enum query_step step;
	int64_t count = 0;

	while ((step = query_step(stmt, err)) == QUERY_ROW && count < walk->limit)
		count++;
	walk->after = step == QUERY_ROW ? column_int(stmt, 0) : 0;
	walk->limit = count || walk->backwards ? count : walk->limit;
	return step != QUERY_FAILED;
}

static bool read_cursor(struct walk *walk, const char *cursor, struct error *err)
{
	const char *rest =
		g_str_has_prefix(cursor, CURSOR_PREFIX) ? cursor + strlen(CURSOR_PREFIX) : "";
	gint64 number;

	if (g_ascii_string_to_signed(cursor, 10, 1, MAX_PAGE_NUMBER, &number, NULL)) {
		walk->skip = (number - 1) * walk->limit;
		return true;
	}
	if ((rest[0] != ASCENDING && rest[0] != DESCENDING) ||
	    (rest[1] != NEXT && rest[1] != PREVIOUS) ||
	    !g_ascii_string_to_signed(rest + 2, 10, 1, G_MAXINT64, &number, NULL))
		return fail_field(err, "page", "is not a cursor that this list gave out.");
	if (rest[0] != walk->order)
		return fail_field(err, "page", "is a cursor for the other order.");
	walk->after = number;
	return rest[1] == NEXT || step_back(walk, err);
}

static bool find_start(struct walk *walk, struct error *err)
{
	const char *cursor = json_get_text(walk->query, "page");
	const char *name = json_has(walk->query, "before_id") ? "before_id" : "after_id";
	const char *id = json_get_text(walk->query, name), *locate = walk->listing->locate;

	if (cursor)
		return read_cursor(walk, cursor, err);
	if (!id)
		return true;
	if (locate && !query_integer(walk->db, locate, ARGS(walk->scope, id), &walk->after, err))
		return false;
	if (!walk->after)
		return fail_field(err, name, "is not the id of anything in this list.");
	walk->backwards = json_has(walk->query, "before_id");
	return !walk->backwards || step_back(walk, err);
}

static void write_cursor(GString *out, const char *key, char order, char direction, int64_t place)
{
	char cursor[sizeof(CURSOR_PREFIX "dn9223372036854775807")];

	g_snprintf(cursor, sizeof(cursor), CURSOR_PREFIX "%c%c%" PRId64, order, direction, place);
	emit_text(out, key, place ? cursor : NULL);
}

static bool write_rows(const struct walk *walk, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = start(walk, walk->order == ASCENDING, err);
	g_autoptr(GString) first_id = g_string_new(NULL);
	g_autoptr(GString) last_id = g_string_new(NULL);
	int64_t first = 0, last = 0, count = -walk->skip;
	enum query_step step;

	emit_object(out, NULL);
	emit_array(out, "data");
	while ((step = query_step(stmt, err)) == QUERY_ROW && count < walk->limit &&
	       out->len < PAGE_SOFT_MAX_BYTES) {
		if (count++ < 0)
			continue;
		last = column_int(stmt, 0);
		g_string_assign(last_id, column_text(stmt, 1) ?: "");
		if (!first) {
			first = last;
			g_string_assign(first_id, last_id->str);
		}
		walk->listing->write_row(out, stmt);
	}
	emit_array_end(out);
	emit_bool(out, "has_more", walk->backwards ? walk->after != 0 : step == QUERY_ROW);
	emit_text(out, "first_id", first ? first_id->str : NULL);
	emit_text(out, "last_id", last ? last_id->str : NULL);
	write_cursor(out, "next_page", walk->order, NEXT, step == QUERY_ROW ? last : 0);
	write_cursor(out, "prev_page", walk->order, PREVIOUS,
		     walk->after || walk->skip ? first : 0);
	emit_object_end(out);
	return step != QUERY_FAILED;
}

bool page_write(struct db *db, const struct listing *listing, int64_t scope, json_object *query,
		GString *out, struct error *err)
{
	bool ascending = json_get(query, "order") ? json_text_is(query, "order", "asc")
						  : listing->oldest_first;
	struct walk walk = {
		.db = db,
		.listing = listing,
		.query = query,
		.scope = scope,
		.order = ascending ? ASCENDING : DESCENDING,
		.limit = json_get_int(query, "limit") ?: listing->default_limit ?: DEFAULT_LIMIT,
	};

	return read_bounds(&walk, err) && find_start(&walk, err) && write_rows(&walk, out, err);
}
