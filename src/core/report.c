#include "core/report.h"

#include "base/emit.h"
#include "core/charge.h"

const struct field report_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("group_by", FIELD_TEXT), CHOICES("day", "agent", "api_key", "model", "session") },
	{ MEMBER("agent_id", FIELD_TEXT), .doc = "With group_by=day, as are the next three." },
	{ MEMBER("api_key_id", FIELD_TEXT) },
	{ MEMBER("model", FIELD_TEXT) },
	{ MEMBER("session_id", FIELD_TEXT) },
	{ 0 },
};

const struct field report_request_query[] = { PAGE_FIELDS,
					      { MEMBER("session_id", FIELD_TEXT) },
					      { 0 } };

enum {
	KEY,
	ID,
	REQUESTS,
	USAGE_REPORTED,
	USAGE_UNAVAILABLE,
	COST_REPORTED,
	COST_UNAVAILABLE,
	INPUT_TOKENS,
	NANO_USD = INPUT_TOKENS + 4,
	/* Only of a request. */
	SESSION_ID,
	MODEL,
	CREATED_AT
};

/* One guess makes a total a guess, and so does a request that is missing from it. */
static const char *source_of(sqlite3_stmt *row, int reported, int unavailable)
{
	int64_t requests = column_int(row, REQUESTS);

	if (column_int(row, unavailable) == requests)
		return "unavailable";
	return column_int(row, reported) == requests ? "provider_reported" : "estimated";
}

static void write_amounts(GString *out, sqlite3_stmt *row)
{
	static const char *const names[] = { "input_tokens", "output_tokens", "cache_read_tokens",
					     "cache_write_tokens" };
	int64_t requests = column_int(row, REQUESTS);

	for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
		emit_json(out, names[i],
			  column_int(row, USAGE_UNAVAILABLE) < requests
				  ? column_text(row, INPUT_TOKENS + i)
				  : NULL);
	emit_text(out, "usage_source", source_of(row, USAGE_REPORTED, USAGE_UNAVAILABLE));
	emit_json(out, "cost_nano_usd",
		  column_int(row, COST_UNAVAILABLE) < requests ? column_text(row, NANO_USD) : NULL);
	emit_text(out, "cost_source", source_of(row, COST_REPORTED, COST_UNAVAILABLE));
}

static void write_total(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "usage");
	emit_int(out, "requests", column_int(row, REQUESTS));
	emit_int(out, "requests_without_usage", column_int(row, USAGE_UNAVAILABLE));
	emit_int(out, "requests_without_cost", column_int(row, COST_UNAVAILABLE));
	write_amounts(out, row);
	emit_object_end(out);
}

#define SELECT_TOTAL(key, id)                                                                      \
	"SELECT " key ", " id ", sum(requests), sum(usage_reported), sum(usage_unavailable),"      \
	" sum(cost_reported), sum(cost_unavailable), sum(input_tokens), sum(output_tokens),"       \
	" sum(cache_read_tokens), sum(cache_write_tokens), sum(nano_usd) FROM total"               \
	" WHERE project_id = :scope AND account = :account AND day BETWEEN :from / 86400000 AND :to / 86400000"

/* clang-format off */
#define TOTALS(key, id, condition) { \
	.ascending = SELECT_TOTAL(key, id) condition " AND " key " > :after GROUP BY 1 ORDER BY 1", \
	.descending = SELECT_TOTAL(key, id) condition " AND " key " < :after GROUP BY 1 ORDER BY 1 DESC", \
	.default_limit = 100, .write_row = write_total }
#define ACCOUNT(group, filter, table, id) { \
	group, filter, "SELECT pk FROM " table " WHERE " id " = ?1", \
	TOTALS("subject", "(SELECT " id " FROM " table " WHERE pk = subject)", "") }

static const struct listing by_day =
	TOTALS("day", "date(day * 86400, 'unixepoch')", " AND subject = :subject");

static const struct {
	const char *group, *filter, *locate;
	struct listing listing;
} accounts[] = {
	[ACCOUNT_AGENT] = ACCOUNT("agent", "agent_id", "agent", "id"),
	[ACCOUNT_API_KEY] = ACCOUNT("api_key", "api_key_id", "api_key", "id"),
	[ACCOUNT_MODEL] = ACCOUNT("model", "model", "model", "label"),
	[ACCOUNT_SESSION] = ACCOUNT("session", "session_id", "session", "id"),
};
/* clang-format on */

bool report_write(struct db *db, int64_t project, json_object *query, GString *out,
		  struct error *err)
{
	auto_json json_object *bound = query ? json_object_get(query) : json_object_new_object();
	const struct listing *listing = &by_day;
	enum account chosen = ACCOUNT_PROJECT;
	int64_t subject = 0;

	for (enum account account = ACCOUNT_AGENT; account < G_N_ELEMENTS(accounts); account++) {
		const char *id = json_get_text(query, accounts[account].filter);
		bool groups = json_text_is(query, "group_by", accounts[account].group);

		if (!id && !groups)
			continue;
		if (chosen || (id && groups))
			return fail(err, ERR_INVALID,
				    "Give one filter for its days, or group_by without a filter.");
		chosen = account;
		listing = groups ? &accounts[account].listing : listing;
		if (id && !query_integer(db, accounts[account].locate, ARGS(id), &subject, err))
			return false;
	}
	json_object_object_add(bound, "account", json_object_new_int(chosen));
	json_object_object_add(bound, "subject", json_object_new_int64(subject));
	return page_write(db, listing, project, bound, out, err);
}

static void write_request(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "model_request");
	emit_text(out, "session_id", column_text(row, SESSION_ID));
	emit_text(out, "model", column_text(row, MODEL));
	write_amounts(out, row);
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_object_end(out);
}

#define SELECT_REQUEST                                                                             \
	"SELECT c.pk, c.span_id, 1, c.usage_source = 2, c.usage_source = 0, c.cost_source = 2,"    \
	" c.cost_source = 0, c.input_tokens, c.output_tokens, c.cache_read_tokens,"                \
	" c.cache_write_tokens, c.nano_usd, s.id, m.label, c.created_at FROM charge c"             \
	" CROSS JOIN session s ON s.pk = c.session_pk CROSS JOIN model m ON m.pk = c.model_pk"     \
	" WHERE c.project_id = :scope"

bool report_write_requests(struct db *db, int64_t project, json_object *query, GString *out,
			   struct error *err)
{
	static const struct listing all = { LISTING_SQL(SELECT_REQUEST, "c.pk"),
					    .write_row = write_request };
	static const struct listing of_session = {
		LISTING_SQL(SELECT_REQUEST
			    " AND c.session_pk = (SELECT pk FROM session WHERE id = :session_id)",
			    "c.pk"),
		.write_row = write_request,
	};

	return page_write(db, json_has(query, "session_id") ? &of_session : &all, project, query,
			  out, err);
}
