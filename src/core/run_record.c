#include "core/run_record.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"

enum {
	PK,
	ID,
	SESSION_ID,
	THREAD_ID,
	KIND,
	STATE,
	ERROR,
	ATTEMPTS,
	STEPS,
	FAILED_STEPS,
	QUEUED_MS,
	ACTIVE_MS,
	WAITING_MS,
	MODEL_MS,
	TOOL_MS,
	INPUT_TOKENS,
	OUTPUT_TOKENS,
	NANO_USD,
	CREATED_AT,
	STARTED_AT,
	UPDATED_AT,
	FINISHED_AT
};

#define SELECT_RUN                                                                                 \
	"SELECT r.pk, r.id, s.id, t.id, r.kind, r.state, r.error, r.attempts, r.steps,"            \
	" r.failed_steps, r.queued_ms, r.active_ms, r.waiting_ms, r.model_ms, r.tool_ms,"          \
	" r.input_tokens, r.output_tokens, r.nano_usd,"                                            \
	" r.created_at, r.started_at, r.updated_at, r.finished_at"
#define TO_SESSION                                                                                 \
	" CROSS JOIN thread t ON t.pk = r.thread_pk CROSS JOIN session s ON s.pk = t.session_pk"
#define FROM_RUNS " FROM runs r" TO_SESSION
#define FILTER_RUNS                                                                                \
	" WHERE s.project_id = :scope AND r.created_at BETWEEN :from AND :to"                      \
	" AND r.kind = ifnull(:kind, r.kind)"                                                      \
	" AND (:statuses IS NULL OR r.state IN (SELECT value FROM json_each(:statuses)))"

/* The time in a state, with the spell that is still going on. */
static int64_t time_in(sqlite3_stmt *row, int column, const char *state)
{
	bool current = !strcmp(column_text(row, STATE), state);

	return column_int(row, column) +
	       (current ? MAX(clock_wall_ms() - column_int(row, UPDATED_AT), 0) : 0);
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "run");
	emit_text(out, "kind", column_text(row, KIND));
	emit_text(out, "status", column_text(row, STATE));
	emit_text(out, "session_id", column_text(row, SESSION_ID));
	emit_text(out, "session_thread_id", column_text(row, THREAD_ID));
	emit_text(out, "error_type", column_text(row, ERROR));
	emit_int(out, "attempts", column_int(row, ATTEMPTS));
	emit_int(out, "model_requests", column_int(row, STEPS));
	emit_int(out, "failed_model_requests", column_int(row, FAILED_STEPS));
	emit_object(out, "usage");
	emit_int(out, "input_tokens", column_int(row, INPUT_TOKENS));
	emit_int(out, "output_tokens", column_int(row, OUTPUT_TOKENS));
	emit_int(out, "cost_nano_usd", column_int(row, NANO_USD));
	emit_object_end(out);
	emit_object(out, "timings");
	emit_int(out, "queued_ms", time_in(row, QUEUED_MS, "queued"));
	emit_int(out, "running_ms", time_in(row, ACTIVE_MS, "running"));
	emit_int(out, "waiting_ms", time_in(row, WAITING_MS, "waiting"));
	emit_int(out, "model_ms", column_int(row, MODEL_MS));
	emit_int(out, "tool_ms", column_int(row, TOOL_MS));
	emit_object_end(out);
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "started_at", column_int(row, STARTED_AT));
	emit_time(out, "finished_at", column_int(row, FINISHED_AT));
	emit_object_end(out);
}

#define BY_ID " WHERE s.project_id = ?1 AND r.id = ?2"
static const char locate_sql[] = "SELECT r.pk" FROM_RUNS BY_ID;

const struct listing run_listing = {
	LISTING_SQL(SELECT_RUN FROM_RUNS FILTER_RUNS, "r.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

const struct listing run_unfinished_listing = {
	LISTING_SQL(SELECT_RUN " FROM runs r INDEXED BY runs_open" TO_SESSION FILTER_RUNS
			       " AND r.finished_at IS NULL",
		    "r.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

const struct listing run_by_session_listing = {
	LISTING_SQL(SELECT_RUN
		    " FROM session s CROSS JOIN thread t ON t.session_pk = s.pk"
		    " CROSS JOIN runs r INDEXED BY runs_by_thread ON r.thread_pk = t.pk" FILTER_RUNS
		    " AND s.id = :session_id",
		    "r.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

bool run_write(struct db *db, int64_t project, const char *id, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt =
		query_start(db, SELECT_RUN FROM_RUNS BY_ID, ARGS(project, id), err);

	if (!query_find(stmt, "run", id, err))
		return false;
	write_row(out, stmt);
	return true;
}
