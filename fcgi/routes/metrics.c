#include "base/clock.h"
#include "base/emit.h"
#include "core/run_control.h"
#include "core/stack.h"
#include "fcgi/prometheus.h"
#include "fcgi/route.h"

static bool handle_prometheus(struct request *req, struct error *err)
{
	req->content_type = g_strdup(PROMETHEUS_MEDIA_TYPE);
	return prometheus_write(req->db, req->reply, err);
}

static bool write_sessions(const struct request *req, struct error *err)
{
	enum { STATUS, INPUT_TOKENS, OUTPUT_TOKENS };
	static const char sql[] = "SELECT status, input_tokens, output_tokens FROM session"
				  " WHERE project_id = ?1 AND deleted_at IS NULL";
	auto_stmt sqlite3_stmt *stmt = query_start(req->db, sql, ARGS(req->project), err);
	int64_t by_status[STATUS_TERMINATED + 1] = { 0 }, total = 0, input = 0, output = 0;
	enum query_step step;

	for (; (step = query_step(stmt, err)) == QUERY_ROW; total++) {
		by_status[column_choice(stmt, STATUS, status_names)]++;
		input += column_int(stmt, INPUT_TOKENS);
		output += column_int(stmt, OUTPUT_TOKENS);
	}
	emit_object(req->reply, "sessions");
	emit_int(req->reply, "total", total);
	emit_object(req->reply, "by_status");
	for (size_t status = 0; status < G_N_ELEMENTS(by_status); status++)
		emit_int(req->reply, status_names[status], by_status[status]);
	emit_object_end(req->reply);
	emit_int(req->reply, "input_tokens", input);
	emit_int(req->reply, "output_tokens", output);
	emit_object_end(req->reply);
	return step == QUERY_DONE;
}

static void write_http(GString *out)
{
	struct request_totals totals = metrics_add_requests(&stack.state->metrics);

	emit_object(out, "http");
	emit_int(out, "requests", totals.requests);
	emit_int(out, "errors", totals.errors);
	emit_object(out, "request_duration_ms");
	emit_int(out, "count", totals.requests);
	emit_thousandths(out, "sum", stack.state->metrics.request_us);
	emit_object_end(out);
	emit_object_end(out);
}

static bool handle_summary(struct request *req, struct error *err)
{
	struct run_census census;

	emit_object(req->reply, NULL);
	emit_text(req->reply, "type", "metrics_summary");
	emit_time(req->reply, "generated_at", clock_wall_ms());
	if (!write_sessions(req, err) || !run_control_census(req->db, &census, err))
		return false;
	emit_object(req->reply, "work_queue");
	for (size_t state = 0; state < G_N_ELEMENTS(census.counts); state++)
		emit_int(req->reply, run_state_names[state], census.counts[state]);
	emit_object_end(req->reply);
	write_http(req->reply);
	emit_object_end(req->reply);
	return true;
}

const struct route metrics_routes[] = {
	{ "GET", "/v1/x/metrics", handle_prometheus, ACCESS_READ, .reply = "PrometheusText",
	  .summary = "Get the metrics of all processes, for Prometheus" },
	{ "GET", "/v1/x/metrics/summary", handle_summary, ACCESS_READ, .reply = "MetricsSummary",
	  .summary = "Count sessions, runs and requests" },
	{ 0 },
};
