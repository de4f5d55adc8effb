#include "core/activity.h"
#include "core/answer.h"
#include "core/run_control.h"
#include "core/run_record.h"
#include "fcgi/route.h"

static const struct field list_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("session_id", FIELD_TEXT) },
	{ MEMBER("kind", FIELD_TEXT), .choices = run_kind_names },
	{ MEMBER("statuses", FIELD_ARRAY), ITEMS(.types = FIELD_TEXT, .choices = run_state_names) },
	{ 0 },
};

static const struct field pending_query[] = {
	PAGE_FIELDS,
	{ MEMBER("session_id", FIELD_TEXT) },
	{ 0 },
};

static const struct field activity_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("interval", FIELD_TEXT), CHOICES("hour", "day"), .doc = "Defaults to hour." },
	{ 0 },
};

static bool asks_only_for_unfinished(json_object *statuses)
{
	static const char *const unfinished[] = { "queued", "running", "waiting", NULL };

	json_each(status, statuses) {
		if (!g_strv_contains(unfinished, json_object_get_string(status)))
			return false;
	}
	return statuses;
}

static bool handle_list(struct request *req, struct error *err)
{
	const struct listing *listing = &run_listing;

	if (json_has(req->query, "session_id"))
		listing = &run_by_session_listing;
	else if (asks_only_for_unfinished(json_get(req->query, "statuses")))
		listing = &run_unfinished_listing;
	return page_write(req->db, listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return run_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool open_run(struct request *req, struct run *out, struct error *err)
{
	if (!run_control_open(req->db, req->project, req->params[0], &req->thread, out, err))
		return false;
	req->thread.api_key_pk = req->key_pk;
	return true;
}

static bool handle_cancel(struct request *req, struct error *err)
{
	struct run run;

	return open_run(req, &run, err) && run_control_cancel(&req->thread, &run, err) &&
	       handle_get(req, err);
}

static bool handle_retry(struct request *req, struct error *err)
{
	struct run run, next;

	return open_run(req, &run, err) && run_control_retry(&req->thread, &run, &next, err) &&
	       run_write(req->db, req->project, next.id.text, req->reply, err);
}

static bool handle_pending(struct request *req, struct error *err)
{
	return page_write(req->db, &answer_pending_listing, req->project, req->query, req->reply,
			  err);
}

static bool handle_activity(struct request *req, struct error *err)
{
	return page_write(req->db, &activity_listing, req->project, req->query, req->reply, err);
}

const struct route run_routes[] = {
	{ "GET", "/v1/x/runs", handle_list, ACCESS_READ, .query = list_query, .reply = "[Run]",
	  .summary = "List runs" },
	{ "GET", "/v1/x/runs/{run_id}", handle_get, ACCESS_READ, .reply = "Run",
	  .summary = "Get a run" },
	{ "POST", "/v1/x/runs/{run_id}/cancel", handle_cancel, ACCESS_WRITE, .reply = "Run",
	  .summary = "Cancel a turn" },
	{ "POST", "/v1/x/runs/{run_id}/retry", handle_retry, ACCESS_WRITE, .reply = "Run",
	  .summary = "Queue a run that goes on where this one ended" },
	{ "GET", "/v1/x/pending", handle_pending, ACCESS_READ, .query = pending_query,
	  .reply = "[PendingCall]",
	  .summary = "List the calls that wait for a confirmation or for a client's result" },
	{ "GET", "/v1/x/activity", handle_activity, ACCESS_READ, .query = activity_query,
	  .reply = "[Activity]", .summary = "Add up turns by the hour or day in which they ended" },
	{ 0 },
};
