#include "core/budget.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "core/agent.h"
#include "core/api_key.h"
#include "core/charge.h"
#include "core/money.h"
#include "core/project_event.h"
#include "core/run.h"

enum { DEFAULT_ALERT_PERCENT = 80 };

#define LIMIT_FIELD MEMBER("limit", FIELD_OBJECT), .members = money_fields
#define ALERT_FIELD                                                                                \
	MEMBER("alert_percent", FIELD_INTEGER),                                                    \
		.min = 1, .max = 100,                                                              \
		.doc = "The share of the limit at which a project event is made. Defaults to 80."

const struct field budget_create_fields[] = {
	{ MEMBER("period", FIELD_TEXT), .required = true, CHOICES("daily", "monthly"),
	  .doc = "By the calendar, in UTC." },
	{ LIMIT_FIELD, .required = true },
	{ ALERT_FIELD },
	{ MEMBER("agent_id", FIELD_TEXT),
	  .doc = "With neither this nor the next, it is the project's." },
	{ MEMBER("api_key_id", FIELD_TEXT) },
	{ 0 },
};

const struct field budget_update_fields[] = { { LIMIT_FIELD }, { ALERT_FIELD }, { 0 } };

enum {
	PK,
	ID,
	ACCOUNT,
	SUBJECT_ID,
	PERIOD,
	LIMIT_CENTS,
	ALERT_PERCENT,
	ALERTED_DAY,
	REACHED_DAY,
	CREATED_AT,
	FIRST_DAY,
	NEXT_DAY,
	SPENT
};

/* With the days that bound the current period, and what was spent in it. */
#define SELECT_BUDGET                                                                                        \
	"SELECT pk, id, account, subject_id, period, limit_cents, alert_percent, alerted_day,"               \
	" reached_day, created_at, first_day, next_day, (SELECT sum(nano_usd) FROM total t"                  \
	" WHERE t.project_id = b.project_id AND t.account = b.account AND t.subject = b.subject"             \
	" AND t.day >= first_day) FROM (SELECT *,"                                                           \
	" unixepoch('now', iif(period = 'daily', 'start of day', 'start of month')) / 86400 AS first_day,"   \
	" iif(period = 'daily', unixepoch('now', '+1 day'), unixepoch('now', 'start of month', '+1 month'))" \
	" / 86400 AS next_day FROM budget) b"

static void write_members(GString *out, sqlite3_stmt *row)
{
	enum account account = column_int(row, ACCOUNT);

	emit_text(out, "agent_id", account == ACCOUNT_AGENT ? column_text(row, SUBJECT_ID) : NULL);
	emit_text(out, "api_key_id",
		  account == ACCOUNT_API_KEY ? column_text(row, SUBJECT_ID) : NULL);
	emit_text(out, "period", column_text(row, PERIOD));
	money_write(out, "limit", column_int(row, LIMIT_CENTS) * NANO_USD_PER_CENT);
	emit_int(out, "alert_percent", column_int(row, ALERT_PERCENT));
	emit_int(out, "spent_nano_usd", column_int(row, SPENT));
	emit_time(out, "renews_at", column_int(row, NEXT_DAY) * DAY_MS);
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "budget");
	write_members(out, row);
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_object_end(out);
}

const struct listing budget_listing = {
	LISTING_SQL(SELECT_BUDGET " WHERE project_id = :scope", "pk"),
	.locate = "SELECT pk FROM budget WHERE project_id = ?1 AND id = ?2",
	.write_row = write_row,
};

static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(
		db, SELECT_BUDGET " WHERE project_id = ?1 AND id = ?2", ARGS(project, id), err);

	return query_find(stmt, "budget", id, err) ? g_steal_pointer(&stmt) : NULL;
}

bool budget_write(struct db *db, int64_t project, const char *id, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

static bool has_spent(sqlite3_stmt *row, int64_t percent)
{
	return column_int(row, SPENT) >=
	       column_int(row, LIMIT_CENTS) * (NANO_USD_PER_CENT / 100) * percent;
}

/* Once a period: the column `mark` holds the first day of the one in which it was last made. */
static bool announce(struct db *db, int64_t project, sqlite3_stmt *row, int mark, const char *type,
		     const char *update, struct error *err)
{
	if (column_int(row, mark) == column_int(row, FIRST_DAY))
		return true;

	g_autoptr(GString) members = g_string_new(NULL);

	emit_object(members, NULL);
	emit_text(members, "budget_id", column_text(row, ID));
	write_members(members, row);
	emit_object_end(members);
	return project_event_append(db, project, type, members->str, err) &&
	       query_run(db, update, ARGS(column_int(row, PK), column_int(row, FIRST_DAY)), err);
}

static bool announce_what_is_passed(struct db *db, int64_t project, sqlite3_stmt *row,
				    struct error *err)
{
	static const char alerted[] = "UPDATE budget SET alerted_day = ?2 WHERE pk = ?1";
	static const char reached[] = "UPDATE budget SET reached_day = ?2 WHERE pk = ?1";

	if (has_spent(row, column_int(row, ALERT_PERCENT)) &&
	    !announce(db, project, row, ALERTED_DAY, "budget.threshold_reached", alerted, err))
		return false;
	return !has_spent(row, 100) ||
	       announce(db, project, row, REACHED_DAY, "budget.reached", reached, err);
}

/* A limit that is set below what has been spent sees no further charge. */
static bool announce_change(struct db *db, int64_t project, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	return row && announce_what_is_passed(db, project, row, err);
}

bool budget_create(struct db *db, int64_t project, const char *id, json_object *body,
		   struct error *err)
{
	static const char sql[] =
		"INSERT INTO budget (project_id, id, account, subject, subject_id, period,"
		" limit_cents, alert_percent, created_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
	const char *agent_id = json_get_text(body, "agent_id"),
		   *subject_id = agent_id ?: json_get_text(body, "api_key_id");
	enum account account = agent_id	    ? ACCOUNT_AGENT
			       : subject_id ? ACCOUNT_API_KEY
					    : ACCOUNT_PROJECT;
	const char *locate = agent_id ? agent_listing.locate : api_key_listing.locate;
	int64_t cents, subject = 0;

	if (agent_id && json_get(body, "api_key_id"))
		return fail_field(err, "api_key_id",
				  "cannot go with agent_id. Make a budget for each.");
	if (!money_read_cents(json_get(body, "limit"), "limit", &cents, err) ||
	    (subject_id && !query_integer(db, locate, ARGS(project, subject_id), &subject, err)))
		return false;
	if (subject_id && !subject)
		return fail(err, ERR_NOT_FOUND, "No %s has the id %s.",
			    agent_id ? "agent" : "API key", subject_id);
	return query_run(db, sql,
			 ARGS(project, id, account, subject, subject_id,
			      json_get_text(body, "period"), cents,
			      json_get_int(body, "alert_percent") ?: DEFAULT_ALERT_PERCENT,
			      clock_wall_ms()),
			 err) &&
	       announce_change(db, project, id, err);
}

static bool check_exists(struct db *db, int64_t project, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	return row;
}

bool budget_update(struct db *db, int64_t project, const char *id, json_object *patch,
		   struct error *err)
{
	static const char sql[] =
		"UPDATE budget SET limit_cents = iif(?3, ?3, limit_cents),"
		" alert_percent = iif(?4, ?4, alert_percent), alerted_day = 0, reached_day = 0"
		" WHERE project_id = ?1 AND id = ?2";
	int64_t cents = 0;

	return check_exists(db, project, id, err) &&
	       (!json_get(patch, "limit") ||
		money_read_cents(json_get(patch, "limit"), "limit", &cents, err)) &&
	       query_run(db, sql, ARGS(project, id, cents, json_get_int(patch, "alert_percent")),
			 err) &&
	       announce_change(db, project, id, err) && run_wake_paused(db, err);
}

bool budget_delete(struct db *db, int64_t project, const char *id, struct error *err)
{
	return check_exists(db, project, id, err) &&
	       query_run(db, "DELETE FROM budget WHERE project_id = ?1 AND id = ?2",
			 ARGS(project, id), err) &&
	       run_wake_paused(db, err);
}

bool budget_forget_key(struct db *db, const char *api_key_id, struct error *err)
{
	return query_run(db, "DELETE FROM budget WHERE account = ?1 AND subject_id = ?2",
			 ARGS(ACCOUNT_API_KEY, api_key_id), err) &&
	       run_wake_paused(db, err);
}

static sqlite3_stmt *scan(const struct thread *thread, struct error *err)
{
	static const char sql[] = SELECT_BUDGET
		" WHERE project_id = ?1 AND subject = CASE account WHEN 1 THEN ?2 WHEN 2 THEN ?3 ELSE 0 END";

	return query_start(thread->db, sql,
			   ARGS(thread->project, thread->agent_pk, thread->api_key_pk), err);
}

bool budget_check(const struct thread *thread, struct allowance *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = scan(thread, err);
	struct allowance allowance = { .is_limited = thread->budget_cents };
	enum query_step step;
	int64_t spent = 0;

	while ((step = query_step(row, err)) == QUERY_ROW) {
		int64_t renewed_at_ms = column_int(row, NEXT_DAY) * DAY_MS;

		allowance.is_limited = true;
		if (has_spent(row, 100) && renewed_at_ms > allowance.renewed_at_ms)
			allowance = (struct allowance){ true, id_from(column_text(row, ID)),
							renewed_at_ms };
	}
	if (step == QUERY_FAILED ||
	    (thread->budget_cents && !charge_total(thread->db, thread->project, ACCOUNT_SESSION,
						   thread->session_pk, 0, &spent, err)))
		return false;
	if (thread->budget_cents && spent >= thread->budget_cents * NANO_USD_PER_CENT)
		allowance = (struct allowance){ true, thread->session_id, INT64_MAX };
	*out = allowance;
	return true;
}

bool budget_announce(const struct thread *thread, struct error *err)
{
	auto_stmt sqlite3_stmt *row = scan(thread, err);
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW) {
		if (!announce_what_is_passed(thread->db, thread->project, row, err))
			return false;
	}
	return step == QUERY_DONE;
}
