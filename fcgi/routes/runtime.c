#include "base/clock.h"
#include "base/emit.h"
#include "core/agent.h"
#include "core/import.h"
#include "core/stack.h"
#include "fcgi/probe.h"
#include "fcgi/route.h"

enum { MIN_FREE_BYTES = 4 << 20 };

struct reload_input {
	bool force;
};

static const struct field reload_fields[] = {
	{ FIELD(reload_input, force),
	  .doc = "Let a changed file replace edits made through the API." },
	{ 0 },
};

static bool check_health(struct error *err)
{
	if (probe_free_bytes() < MIN_FREE_BYTES)
		return fail_code(err, ERR_UNAVAILABLE, "disk_full",
				 "Unhealthy: the server's disk is full.");
	if (!probe_runner())
		return fail_code(err, ERR_UNAVAILABLE, "runner_down",
				 "Unhealthy: the job runner is not running.");
	return true;
}

static bool handle_health(struct request *req, struct error *err)
{
	int64_t count;

	if (!check_health(err) || !agent_count(req->db, req->project, &count, err))
		return false;
	emit_object(req->reply, NULL);
	emit_text(req->reply, "status", "healthy");
	emit_time(req->reply, "timestamp", clock_wall_ms());
	emit_int(req->reply, "agents_loaded", count);
	emit_object_end(req->reply);
	return true;
}

static bool prepare_reload(struct request *req, struct error *err)
{
	const struct reload_input *input = req->input;

	req->prepared = import_read(req->db, req->project, &stack.workspace.paths, input->force);
	return true;
}

static bool handle_reload(struct request *req, struct error *err)
{
	const struct reload_input *input = req->input;

	return import_apply(req->db, req->project, req->prepared, input->force, req->reply, err);
}

const struct route runtime_routes[] = {
	{ "GET", "/v1/x/health", handle_health, ACCESS_PUBLIC, .reply = "Health",
	  .summary = "Check the server" },
	{ "POST", "/v1/x/reload", handle_reload, ACCESS_WRITE, .body = reload_fields,
	  .input_size = sizeof(struct reload_input), .prepare = prepare_reload, .reply = "Reload",
	  .changes = "agent", .summary = "Import the workspace's agents and skills again" },
	{ 0 },
};
