#include "core/activity.h"

#include "base/emit.h"

#define HOUR_MS "3600000"

/* The columns of `activity` besides `turns`. They are shown under these names. */
/* clang-format off */
#define FIGURES(each) \
	each(failed_turns) each(model_requests) each(failed_model_requests) \
	each(input_tokens) each(output_tokens) each(cost_nano_usd) \
	each(queued_ms) each(running_ms) each(model_ms) each(tool_ms)
/* clang-format on */
#define SUM(figure) ", sum(" #figure ") AS " #figure
#define ADD(figure) ", " #figure " = " #figure " + excluded." #figure

enum { START, ID, FIRST_FIGURE };

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "activity");
	emit_time(out, "start", column_int(row, START));
	for (int column = FIRST_FIGURE; column < sqlite3_column_count(row); column++)
		emit_int(out, sqlite3_column_name(row, column), column_int(row, column));
	emit_object_end(out);
}

#define LENGTH_MS "(iif(:interval = 'day', 24, 1) * " HOUR_MS ")"
#define SELECT_PERIODS                                                                                 \
	"SELECT start - start % " LENGTH_MS " AS period,"                                              \
	" strftime(iif(:interval = 'day', '%Y-%m-%d', '%Y-%m-%dT%H'), start / 1000, 'unixepoch')" SUM( \
		turns) FIGURES(SUM) " FROM activity WHERE project_id = :scope"                         \
				    " AND start >= :from - :from % " LENGTH_MS                         \
				    " GROUP BY period HAVING period <= :to"

const struct listing activity_listing = {
	LISTING_SQL(SELECT_PERIODS, "period"),
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

bool activity_add_turn(struct db *db, int64_t project, int64_t run_pk, struct error *err)
{
	static const char sql[] =
		"INSERT INTO activity SELECT ?1, finished_at - finished_at % " HOUR_MS ", 1,"
		" state = 'failed' OR state = 'timed_out', steps, failed_steps, input_tokens,"
		" output_tokens, nano_usd, queued_ms, active_ms, model_ms, tool_ms FROM runs"
		" WHERE pk = ?2 ON CONFLICT DO UPDATE SET turns = turns + 1" FIGURES(ADD);

	return query_run(db, sql, ARGS(project, run_pk), err);
}
