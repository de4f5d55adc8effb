#include "base/emit.h"
#include "core/input.h"
#include "core/session.h"
#include "fcgi/guide.h"

static const struct field list_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("include_archived", FIELD_BOOL) },
	{ THREAD_STATUSES_FIELD },
	{ MEMBER("agent_id", FIELD_TEXT) },
	{ MEMBER("memory_store_id", FIELD_TEXT) },
	{ MEMBER("agent_version", FIELD_INTEGER), .min = 1, .doc = "Needs agent_id." },
	{ 0 },
};

static bool handle_get(struct request *req, struct error *err)
{
	return session_write(req->db, req->thread.session_pk, req->reply, err);
}

static bool handle_create(struct request *req, struct error *err)
{
	struct session_input *input = req->input;

	input->api_key_pk = req->key_pk;
	return session_create(req->db, req->project, input, &req->thread, err) &&
	       handle_get(req, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	bool by_agent = json_has(req->query, "agent_id");

	if (!by_agent && json_has(req->query, "agent_version"))
		return fail_field(err, "agent_version", "needs agent_id beside it.");
	if (json_has(req->query, "memory_store_id"))
		return page_write(req->db, &session_by_store_listing, req->project, req->query,
				  req->reply, err);
	return page_write(req->db, by_agent ? &session_by_agent_listing : &session_listing,
			  req->project, req->query, req->reply, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	return session_update(&req->thread, req->body, err) && handle_get(req, err);
}

static bool handle_archive(struct request *req, struct error *err)
{
	return session_archive(&req->thread, err) && handle_get(req, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!session_delete(&req->thread, err))
		return false;
	request_begin_deleted(req, "session_deleted");
	emit_object_end(req->reply);
	return true;
}

/* The reply comes from the relay, once the runner has ended every process. */
static bool handle_stop(struct request *req, struct error *err)
{
	struct run stop;

	if (!input_halt(&req->thread, err) ||
	    !run_create(&req->thread, RUN_STOP_SANDBOX, &stop, err))
		return false;
	request_stream(req, &(struct stream_grant){ .kind = STREAM_SETTLED, .run_pk = stop.pk });
	return true;
}

const struct route session_routes[] = {
	{ "POST", "/v1/sessions", handle_create, ACCESS_WRITE, .body = session_create_fields,
	  .input_size = sizeof(struct session_input), .translate = guide_translate_session_create,
	  .reply = "Session", .summary = "Create a session" },
	{ "GET", "/v1/sessions", handle_list, ACCESS_READ, .query = list_query,
	  .translate = guide_translate_session_list, .reply = "[Session]",
	  .summary = "List sessions" },
	{ "GET", "/v1/sessions/{session_id}", handle_get, ACCESS_READ, .in_session = true,
	  .reply = "Session", .summary = "Get a session" },
	{ "POST", "/v1/sessions/{session_id}", handle_update, ACCESS_WRITE, .in_session = true,
	  .body = session_update_fields, .translate = guide_translate_metadata, .reply = "Session",
	  .summary = "Update a session" },
	{ "DELETE", "/v1/sessions/{session_id}", handle_delete, ACCESS_WRITE, .in_session = true,
	  .reply = "Deleted", .summary = "Delete a session, with its history and files" },
	{ "POST", "/v1/sessions/{session_id}/archive", handle_archive, ACCESS_WRITE,
	  .in_session = true, .reply = "Session",
	  .summary = "End a session for good, keeping its history" },
	{ "POST", "/v1/sessions/{session_id}/stop", handle_stop, ACCESS_WRITE, .in_session = true,
	  .reply = "Session",
	  .summary = "End a session's work and processes; a later message resumes it" },
	{ 0 },
};
