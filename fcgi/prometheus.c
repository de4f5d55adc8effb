#include "fcgi/prometheus.h"

#include "core/charge.h"
#include "core/run_control.h"
#include "core/stack.h"
#include "core/storage.h"
#include "fcgi/probe.h"
#include "fcgi/route.h"

#define OURS "managed_agents_"
#define VALUE " %.15g\n"

static void describe(GString *out, const char *name, const char *type, const char *help)
{
	g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_single(GString *out, const char *name, double value, const char *help)
{
	describe(out, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
	g_string_append_printf(out, "%s" VALUE, name, value);
}

static void write_route(GString *out, const struct route *route, const _Atomic int64_t *counts)
{
	static const char *const classes[OUTCOME_COUNT] = { "2xx", "4xx", "5xx" };

	for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
		if (counts[outcome])
			g_string_append_printf(
				out,
				"http_requests_total{method=\"%s\",route=\"%s\",status=\"%s\"}" VALUE,
				route ? route->method : "", route ? route->path : "",
				classes[outcome], (double)counts[outcome]);
	}
}

static void write_requests(GString *out, const struct metrics *metrics)
{
	describe(out, "http_requests_total", "counter", "API requests, by route.");
	for (size_t index = 0; index < METRICS_MAX_ROUTES && route_at(index); index++)
		write_route(out, route_at(index), metrics->requests[index]);
	write_route(out, NULL, metrics->requests[METRICS_MAX_ROUTES]);
	write_single(out, "http_errors_total", (double)metrics_add_requests(metrics).errors,
		     "API requests that were answered with 4xx or 5xx.");
}

static void write_durations(GString *out, const struct metrics *metrics)
{
#define DURATION "http_request_duration_ms"
	double count = 0;

	describe(out, DURATION, "histogram", "Time to the reply, or to the start of a stream.");
	for (size_t bucket = 0; bucket < METRICS_BUCKET_COUNT; bucket++) {
		count += (double)metrics->buckets[bucket];
		if (bucket < G_N_ELEMENTS(metrics_bucket_ms))
			g_string_append_printf(out, DURATION "_bucket{le=\"%g\"}" VALUE,
					       metrics_bucket_ms[bucket], count);
	}
	g_string_append_printf(out, DURATION "_bucket{le=\"+Inf\"}" VALUE, count);
	g_string_append_printf(out, DURATION "_sum" VALUE, (double)metrics->request_us / 1000);
	g_string_append_printf(out, DURATION "_count" VALUE, count);
}

static void write_runner(GString *out, const struct run_census *census)
{
	const struct runner_gauges *runner = &stack.state->runner;

	write_single(out, OURS "runner_up", probe_runner(), "Whether the job runner is running.");
	write_single(out, OURS "run_limit", (double)runner->turn_limit,
		     "Turns that may run at once; 0 during a drain.");
	describe(out, OURS "runs", "gauge", "Runs that have not finished.");
	for (size_t state = 0; state < G_N_ELEMENTS(census->counts); state++)
		g_string_append_printf(out, OURS "runs{status=\"%s\"}" VALUE,
				       run_state_names[state], (double)census->counts[state]);
	write_single(out, OURS "oldest_queued_run_seconds", (double)census->oldest_queued_ms / 1000,
		     "How long the oldest queued run has waited.");
	describe(out, OURS "sandboxes", "gauge", "Sandboxes, and runs that wait for one.");
	for (int use = 0; use < SANDBOX_USE_COUNT; use++)
		g_string_append_printf(out, OURS "sandboxes{status=\"%s\"}" VALUE,
				       sandbox_use_names[use], (double)runner->sandboxes[use]);
}

static void write_server(GString *out, const struct stack_state *state)
{
	write_single(out, OURS "open_streams", (double)state->metrics.open_streams,
		     "Event streams that clients have open.");
	write_single(out, OURS "replaced_processes_total",
		     (double)state->metrics.replaced_processes,
		     "Processes of the server that ended unasked.");
	write_single(out, OURS "commits_total", (double)state->commits.committed,
		     "Transactions written to the database.");
	write_single(out, OURS "disk_free_bytes", (double)probe_free_bytes(),
		     "Space left on the disk that holds the state.");
	write_single(out, OURS "start_time_seconds", (double)state->started_at_ms / 1000,
		     "When the server started, since the Unix epoch.");
}

struct column {
	const char *name, *help;
};

/* `sql` gives one row, with a value for each of `columns`, which ends with { 0 }. */
static bool write_row(struct db *db, const char *sql, const struct query_arg *args,
		      const struct column *columns, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, args, err);

	if (query_step(stmt, err) == QUERY_FAILED)
		return false;
	for (int i = 0; columns[i].name; i++)
		write_single(out, columns[i].name, sqlite3_column_double(stmt, i), columns[i].help);
	return true;
}

static bool write_storage(struct db *db, GString *out, struct error *err)
{
	static const struct column columns[] = {
		{ OURS "storage_failing_connections", "Storage connections that do not work." },
		{ OURS "storage_bytes", "Bytes of the blobs that are in S3." },
		{ OURS "storage_cached_bytes", "Those of them that are on the local disk too." },
		{ OURS "storage_pending_uploads", "Blobs that are yet to be copied to S3." },
		{ OURS "storage_pending_deletions", "Objects that are yet to be deleted from S3." },
		{ 0 },
	};
	static const char sql[] =
		"SELECT count(problem), total(bytes), total(cached_bytes),"
		" iif(" STORAGE_CHOSEN_PK ", (SELECT count(*) FROM blob WHERE place = 'local'), 0),"
		" (SELECT count(*) FROM storage_waste) FROM storage_connection";

	return write_row(db, sql, NULL, columns, out, err);
}

/* Of the workspace's whole life, so that a restart resets none. */
static bool write_totals(struct db *db, GString *out, struct error *err)
{
	static const struct column columns[] = {
		{ OURS "turns_total", "Turns that have ended." },
		{ OURS "failed_turns_total", "Turns that failed or timed out." },
		{ OURS "turn_seconds_total", "Running time of the turns that have ended." },
		{ OURS "model_requests_total", "Model requests of the turns that have ended." },
		{ OURS "failed_model_requests_total", "Those of them that failed." },
		{ OURS "input_tokens_total", "Tokens sent to models, cached ones too." },
		{ OURS "output_tokens_total", "Tokens that models wrote." },
		{ OURS "cost_dollars_total", "What model requests have cost, as far as known." },
		{ 0 },
	};
	static const char sql[] =
		"SELECT * FROM (SELECT total(turns), total(failed_turns), total(running_ms) / 1e3,"
		" total(model_requests), total(failed_model_requests) FROM activity),"
		" (SELECT total(input_tokens + cache_read_tokens + cache_write_tokens),"
		" total(output_tokens), total(nano_usd) / 1e9 FROM total"
		" WHERE project_id IN (SELECT id FROM project) AND account = ?1)";

	return write_row(db, sql, ARGS(ACCOUNT_PROJECT), columns, out, err);
}

bool prometheus_write(struct db *db, GString *out, struct error *err)
{
	struct run_census census;

	if (!run_control_census(db, &census, err))
		return false;
	write_requests(out, &stack.state->metrics);
	write_durations(out, &stack.state->metrics);
	write_runner(out, &census);
	write_server(out, stack.state);
	return write_storage(db, out, err) && write_totals(db, out, err);
}
