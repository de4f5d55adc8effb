#include "core/answer.h"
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

static bool handle_list(struct request *req, struct error *err)
{
	bool by_session = json_has(req->query, "session_id");

	return page_write(req->db, by_session ? &run_by_session_listing : &run_listing,
			  req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return run_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool handle_pending(struct request *req, struct error *err)
{
	return page_write(req->db, &answer_pending_listing, req->project, req->query, req->reply,
			  err);
}

const struct route run_routes[] = {
	{ "GET", "/v1/x/runs", handle_list, ACCESS_READ, .query = list_query,
	  .summary = "List runs" },
	{ "GET", "/v1/x/runs/{run_id}", handle_get, ACCESS_READ, .summary = "Get a run" },
	{ "GET", "/v1/x/pending", handle_pending, ACCESS_READ, .query = pending_query,
	  .summary = "List the calls that wait for a confirmation or for a client's result" },
	{ 0 },
};
