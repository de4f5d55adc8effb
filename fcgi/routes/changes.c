#include "core/change.h"
#include "fcgi/route.h"

static const struct field stream_query[] = {
	{ MEMBER("last_event_id", FIELD_TEXT), .doc = "As the header Last-Event-ID." },
	{ 0 },
};

static bool handle_stream(struct request *req, struct error *err)
{
	struct stream_grant grant = { .kind = STREAM_EVENTS, .cursor = CHANGE_NO_CURSOR };
	const char *cursor = request_last_event_id(req);

	if (cursor && !g_ascii_string_to_signed(cursor, 10, 0, G_MAXINT64, &grant.cursor, NULL))
		return fail_field(err, "Last-Event-ID", "must be the seq of a change.");
	request_stream(req, &grant);
	req->grant.log = NOTICE_LOG_OF_CHANGES(req->project);
	return true;
}

const struct route change_routes[] = {
	{ "GET", "/v1/x/changes/stream", handle_stream, ACCESS_READ, .query = stream_query,
	  .stream = "ChangeEvent", .summary = "Stream the ids and states of whatever changes" },
	{ 0 },
};
