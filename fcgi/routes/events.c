#include "fcgi/routes/events.h"

#include <string.h>

#include "core/content.h"
#include "core/event.h"
#include "core/input.h"
#include "core/thinking.h"
#include "fcgi/guide.h"

#define TOOL_OUTPUT_FIELD                                                                          \
	MEMBER("tool_output", FIELD_BOOL),                                                         \
		.doc = "Stream what commands print, as agent.tool_output."

const struct field events_list_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("types", FIELD_ARRAY), .max = 100 },
	{ 0 },
};

const struct field events_stream_query[] = {
	{ MEMBER("event_deltas", FIELD_ARRAY), .max = 100,
	  ITEMS(.types = FIELD_TEXT, CHOICES("agent.message", "agent.thinking")),
	  .doc = "The events to preview while the model writes them." },
	{ MEMBER("catch_up", FIELD_BOOL),
	  .doc = "Also preview a reply that began before the stream did." },
	{ TOOL_OUTPUT_FIELD },
	{ MEMBER("last_event_id", FIELD_TEXT), .doc = "As the header Last-Event-ID." },
	{ 0 },
};

static const struct field thinking_query[] = { PAGE_FIELDS, { 0 } };

static const struct field send_fields[] = {
	{ MEMBER("events", FIELD_ARRAY), .required = true, .min = 1, .max = INPUT_MAX_EVENTS,
	  .items = &input_event },
	{ 0 },
};

struct message_input {
	json_object *content;
	bool stream;
};

static const struct field message_fields[] = {
	{ FIELD(message_input, content), .types = FIELD_ARRAY, .required = true, .min = 1,
	  .max = CONTENT_MAX_BLOCKS, .items = &content_block, .doc = "Text, or a list of blocks." },
	{ FIELD(message_input, stream), .doc = "Whether to stream the turn. Defaults to true." },
	{ TOOL_OUTPUT_FIELD },
	{ 0 },
};

static unsigned output_preview(json_object *options)
{
	return json_get_bool(options, "tool_output") ? PREVIEW_OUTPUT : 0;
}

bool handle_events_list(struct request *req, struct error *err)
{
	return page_write(req->db, &event_listing, req->thread.session_pk, req->query, req->reply,
			  err);
}

static bool handle_thinking(struct request *req, struct error *err)
{
	return page_write(req->db, &thinking_listing, req->thread.session_pk, req->query,
			  req->reply, err);
}

static bool read_cursor(const struct request *req, int64_t *out, struct error *err)
{
	const char *cursor = request_last_event_id(req);
	int64_t seq = req->thread.last_seq;

	if (cursor && !g_ascii_string_to_signed(cursor, 10, 0, G_MAXINT64, &seq, NULL)) {
		if (!event_find_seq(&req->thread, cursor, &seq, err))
			return false;
		if (!seq)
			return fail_field(err, "Last-Event-ID",
					  "must be the seq or the id of an event in this session.");
	}
	/* A cursor past the end would hide events until the log caught up with it. */
	*out = MIN(seq, req->thread.last_seq);
	return true;
}

static bool join_reply(const struct request *req, struct stream_grant *grant, struct error *err)
{
	int64_t span_seq;

	if (!event_find_open_span(req->db, req->thread.session_pk, &span_seq, err))
		return false;
	if (span_seq > grant->cursor)
		grant->live_from = span_seq - 1;
	else
		grant->joined_span_seq = span_seq;
	return true;
}

bool handle_events_stream(struct request *req, struct error *err)
{
	struct stream_grant grant = { .kind = STREAM_EVENTS,
				      .previews = output_preview(req->query),
				      .live_from = req->thread.last_seq,
				      .log_is_final = req->thread.status == STATUS_TERMINATED };

	if (!read_cursor(req, &grant.cursor, err) ||
	    (json_get_bool(req->query, "catch_up") && !join_reply(req, &grant, err)))
		return false;
	json_each(type, json_get(req->query, "event_deltas")) {
		bool message = !strcmp(json_object_get_string(type), "agent.message");

		grant.previews |= message ? PREVIEW_MESSAGE : PREVIEW_THINKING;
	}
	request_stream(req, &grant);
	return true;
}

static bool accept_events(struct request *req, json_object *events, const char *path,
			  struct error *err)
{
	emit_object(req->reply, NULL);
	emit_bool(req->reply, "accepted", true);
	emit_array(req->reply, "data");
	if (!input_accept(&req->thread, events, path, req->reply, err))
		return false;
	emit_array_end(req->reply);
	emit_object_end(req->reply);
	return true;
}

static bool handle_send(struct request *req, struct error *err)
{
	return accept_events(req, json_get(req->body, "events"), "events", err);
}

static bool handle_message(struct request *req, struct error *err)
{
	const struct message_input *input = req->input;
	auto_json json_object *events = json_object_new_array();
	json_object *message = json_object_new_object();
	int64_t before = req->thread.last_seq;

	json_object_array_add(events, message);
	json_object_object_add(message, "type", json_object_new_string("user.message"));
	json_set(message, "content", input->content);
	if (input->stream || !json_get(req->body, "stream"))
		request_stream(req, &(struct stream_grant){ .kind = STREAM_TURN,
							    .previews = PREVIEW_MESSAGE |
									output_preview(req->body),
							    .cursor = before,
							    .live_from = before });
	return accept_events(req, events, NULL, err);
}

const struct route event_routes[] = {
	{ "POST", "/v1/sessions/{session_id}/messages", handle_message, ACCESS_WRITE,
	  .in_session = true, .body = message_fields, .input_size = sizeof(struct message_input),
	  .translate = guide_translate_content, .reply = "SentEvents", .stream = "TurnEvent",
	  .summary = "Send a message and stream the turn" },
	{ "POST", "/v1/sessions/{session_id}/events", handle_send, ACCESS_WRITE, .in_session = true,
	  .body = send_fields, .translate = guide_translate_content, .reply = "SentEvents",
	  .summary = "Send events" },
	{ "GET", "/v1/sessions/{session_id}/events", handle_events_list, ACCESS_READ,
	  .in_session = true, .query = events_list_query, .reply = "[SessionEvent]",
	  .summary = "List a session's events" },
	{ "GET", "/v1/sessions/{session_id}/events/stream", handle_events_stream, ACCESS_READ,
	  .in_session = true, .query = events_stream_query, .stream = "StreamEvent",
	  .summary = "Stream a session's events" },
	{ "GET", "/v1/sessions/{session_id}/thinking", handle_thinking, ACCESS_READ,
	  .in_session = true, .query = thinking_query, .reply = "[Thinking]",
	  .summary = "List what providers showed of the model's reasoning" },
	{ 0 },
};
