#include "cli/chat/feed.h"

#include <inttypes.h>
#include <poll.h>

#include "base/clock.h"
#include "cli/client.h"
#include "cli/exit_status.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

enum { FIRST_RETRY_MS = 50, LONGEST_RETRY_MS = 2000 };

static bool read_session(const struct feed *feed, const char *pattern, json_object **out,
			 struct error *err)
{
	g_autofree char *path = CLIENT_PATH(pattern, feed->session_id);

	return client_call("GET", path, NULL, out, err);
}

static bool open_stream(struct feed *feed, struct error *err)
{
	g_autofree char *base = CLIENT_PATH("/v1/sessions/{}/events/stream", feed->session_id);
	g_autofree char *path = g_strdup_printf(
		"%s?last_event_id=%" PRId64 "%s", base, feed->seq,
		feed->with_previews ? "&event_deltas%5B%5D=agent.message&tool_output=true" : "");

	return stream_open(&feed->stream, path, err);
}

bool feed_open(struct feed *feed, struct error *err)
{
	auto_json json_object *page = NULL;

	/* A place to resume from is needed even if the connection breaks before any event. */
	if (feed->seq == FEED_FROM_NOW) {
		if (!read_session(feed, "/v1/sessions/{}/events?order=desc&limit=1", &page, err))
			return false;
		feed->seq = json_get_int(json_item(json_get(page, "data"), 0), "seq");
	}
	return open_stream(feed, err);
}

static bool reconnect(struct feed *feed, struct error *err)
{
	int64_t start_ms = clock_steady_ms();

	terminal_print_styled(stderr, STYLE_NOTICE, "The connection was lost. Reconnecting.\n");
	for (int wait_ms = FIRST_RETRY_MS;; wait_ms = MIN(2 * wait_ms, LONGEST_RETRY_MS)) {
		poll(&(struct pollfd){ interrupt_fd(), POLLIN, 0 }, 1, wait_ms);
		if (interrupt_take())
			return fail_interrupted(err);
		if (open_stream(feed, err))
			return true;
		if (err->kind != ERR_UNAVAILABLE ||
		    (feed->patience_ms != FEED_WAIT_FOR_EVER &&
		     clock_steady_ms() - start_ms > feed->patience_ms))
			return false;
	}
}

/* The server ends a stream for a session that is over, and also when it stops. */
static bool explain_end(const struct feed *feed, struct error *err)
{
	auto_json json_object *session = NULL;

	return read_session(feed, "/v1/sessions/{}", &session, err) &&
	       (json_text_is(session, "status", "terminated") ||
		fail_unreachable(err, "The server ended the stream."));
}

bool feed_next(struct feed *feed, json_object **event, struct error *err)
{
	for (;;) {
		if (!feed->stream.transfer && !reconnect(feed, err))
			return false;
		if (stream_next(&feed->stream, event, err) && (*event || explain_end(feed, err))) {
			feed->seq = MAX(feed->seq, json_get_int(*event, "seq"));
			return true;
		}
		if (err->kind != ERR_UNAVAILABLE)
			return false;
		stream_close(&feed->stream);
	}
}

void feed_close(struct feed *feed)
{
	stream_close(&feed->stream);
}
