#include "base/emit.h"
#include "core/run_control.h"
#include "core/settings.h"
#include "core/stack.h"
#include "fcgi/probe.h"
#include "fcgi/route.h"

/* Only the runner knows that it has heard of a drain, and has no turn on its way in. */
static const char *name_status(bool is_drained, const struct run_census *census)
{
	const struct runner_gauges *runner = &stack.state->runner;

	if (!probe_runner())
		return "down";
	if (!is_drained)
		return "running";
	return runner->turn_limit || runner->turns || census->counts[RUN_RUNNING] ? "draining"
										  : "drained";
}

static void write_runs(GString *out, const struct run_census *census)
{
	emit_object(out, "runs");
	for (size_t state = 0; state < G_N_ELEMENTS(census->counts); state++)
		emit_int(out, run_state_names[state], census->counts[state]);
	if (census->counts[RUN_QUEUED])
		emit_int(out, "oldest_queued_ms", census->oldest_queued_ms);
	else
		emit_null(out, "oldest_queued_ms");
	emit_object_end(out);
}

static bool handle_get(struct request *req, struct error *err)
{
	auto_settings struct settings settings = { 0 };
	struct run_census census;
	GString *out = req->reply;
	bool is_drained;

	if (!settings_load(req->db, &settings, err) || !run_control_census(req->db, &census, err) ||
	    !run_control_is_drained(req->db, &is_drained, err))
		return false;
	emit_object(out, NULL);
	emit_text(out, "type", "runner");
	emit_text(out, "status", name_status(is_drained, &census));
	emit_object(out, "limits");
	emit_int(out, "max_concurrent_runs", settings.limits.max_concurrent_runs);
	emit_int(out, "max_sandboxes", settings.limits.max_sandboxes);
	emit_object_end(out);
	write_runs(out, &census);
	emit_object(out, "sandboxes");
	for (int use = 0; use < SANDBOX_USE_COUNT; use++)
		emit_int(out, sandbox_use_names[use], stack.state->runner.sandboxes[use]);
	emit_object_end(out);
	emit_object_end(out);
	return true;
}

static bool set_drained(struct request *req, bool is_drained, struct error *err)
{
	req->limits_changed = true;
	return run_control_set_drained(req->db, is_drained, err) && handle_get(req, err);
}

static bool handle_drain(struct request *req, struct error *err)
{
	return set_drained(req, true, err);
}

static bool handle_resume(struct request *req, struct error *err)
{
	return set_drained(req, false, err);
}

static bool handle_sandboxes(struct request *req, struct error *err)
{
	emit_object_end(request_begin_errand(req, "list_sandboxes"));
	return true;
}

const struct route runner_routes[] = {
	{ "GET", "/v1/x/runner", handle_get, ACCESS_READ, .reply = "Runner",
	  .summary = "Get the state of the job runner and its queue" },
	{ "POST", "/v1/x/runner/drain", handle_drain, ACCESS_WRITE, .reply = "Runner",
	  .changes = "runner", .summary = "Let running turns finish, and start no others" },
	{ "POST", "/v1/x/runner/resume", handle_resume, ACCESS_WRITE, .reply = "Runner",
	  .changes = "runner", .summary = "Start turns again after a drain" },
	{ "GET", "/v1/x/runner/sandboxes", handle_sandboxes, ACCESS_READ, .reply = "SandboxList",
	  .summary = "List the sandboxes that sessions have" },
	{ 0 },
};
