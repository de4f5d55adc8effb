#include <string.h>

#include "fcgi/routes/events.h"

static const struct field list_query[] = { PAGE_FIELDS, { THREAD_STATUSES_FIELD }, { 0 } };

/* A session has only its primary thread, whose log is the session's. */
static bool find(const struct request *req, struct error *err)
{
	if (strcmp(req->params[1], req->thread.id.text) != 0)
		return fail(err, ERR_NOT_FOUND, "No thread of this session has the id %s.",
			    req->params[1]);
	return true;
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &thread_listing, req->thread.session_pk, req->query, req->reply,
			  err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return find(req, err) && thread_write(&req->thread, req->reply, err);
}

static bool handle_archive(struct request *req, struct error *err)
{
	return find(req, err) &&
	       fail(err, ERR_INVALID, "A primary thread ends with its session: archive that.");
}

static bool handle_events(struct request *req, struct error *err)
{
	return find(req, err) && handle_events_list(req, err);
}

static bool handle_stream(struct request *req, struct error *err)
{
	return find(req, err) && handle_events_stream(req, err);
}

#define THREADS "/v1/sessions/{session_id}/threads"

const struct route thread_routes[] = {
	{ "GET", THREADS, handle_list, ACCESS_READ, .in_session = true, .query = list_query,
	  .reply = "[Thread]", .summary = "List a session's threads" },
	{ "GET", THREADS "/{thread_id}", handle_get, ACCESS_READ, .in_session = true,
	  .reply = "Thread", .summary = "Get a thread" },
	{ "POST", THREADS "/{thread_id}/archive", handle_archive, ACCESS_WRITE, .in_session = true,
	  .reply = "Thread", .summary = "Archive a thread other than the primary one" },
	{ "GET", THREADS "/{thread_id}/events", handle_events, ACCESS_READ, .in_session = true,
	  .query = events_list_query, .reply = "[SessionEvent]",
	  .summary = "List a thread's events" },
	{ "GET", THREADS "/{thread_id}/stream", handle_stream, ACCESS_READ, .in_session = true,
	  .query = events_stream_query, .stream = "StreamEvent",
	  .summary = "Stream a thread's events" },
	{ 0 },
};
