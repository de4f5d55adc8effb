#include "cli/chat/turn.h"

#include <string.h>

#include "base/id.h"
#include "cli/chat/feed.h"
#include "cli/chat/narrator.h"
#include "cli/chat/requests.h"
#include "cli/client.h"
#include "cli/exit_status.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

enum { RESTART_PATIENCE_MS = 60000 };

struct watch {
	const struct turn *turn;
	struct feed feed;
	struct narrator narrator;
	int64_t message_seq;  /* an event before this is of an earlier turn */
	struct id queued_id;  /* of the message, until a turn takes it up */
	json_object *stop;    /* the stop_reason, once the turn is over */
	bool was_interrupted; /* from here */
	bool was_cancelled;   /* by anyone */
};

static bool answer_calls(struct watch *watch, json_object *calls, struct error *err)
{
	g_autoptr(GString) events = g_string_new(NULL);

	narrator_clear(&watch->narrator);
	return !json_count(calls) ||
	       (watch->turn->answer(calls, events, err) &&
		request_events(watch->turn->session_id, events->str, NULL, err));
}

/* There may be none left, if another client has answered them. */
static bool answer_pending(struct watch *watch, struct error *err)
{
	auto_json json_object *calls = NULL;

	return request_pending(watch->turn->session_id, &calls, err) &&
	       answer_calls(watch, calls, err);
}

static bool send_message(struct watch *watch, struct error *err)
{
	auto_json json_object *event = NULL;

	if (!request_message(watch->turn->session_id, watch->turn->message, watch->turn->files,
			     &event, err))
		return false;
	watch->message_seq = json_get_int(event, "seq");
	if (json_get(event, "processed_at"))
		return true;
	watch->queued_id = id_from(json_get_text(event, "id"));
	/* Behind calls that wait, a message is queued and no event follows. */
	return answer_pending(watch, err);
}

static bool join(struct watch *watch, struct error *err)
{
	g_autofree char *path = CLIENT_PATH("/v1/sessions/{}", watch->turn->session_id);
	auto_json json_object *session = NULL;
	auto_json json_object *calls = NULL;

	if (!client_call("GET", path, NULL, &session, err))
		return false;
	if (!json_text_is(session, "status", "idle"))
		return true;
	if (!request_pending(watch->turn->session_id, &calls, err))
		return false;
	if (!json_count(calls))
		watch->stop = json_parse_stored("{\"type\":\"end_turn\"}");
	return answer_calls(watch, calls, err);
}

/* An interrupt may start the turn of a queued message, in the commit that ends the one before. */
static bool take_idle(struct watch *watch, json_object *idle, struct error *err)
{
	g_autofree char *path =
		CLIENT_PATH("/v1/sessions/{}/events?order=desc&types=session.status_running",
			    watch->turn->session_id);
	json_object *stop = json_get(idle, "stop_reason");
	auto_json json_object *starts = NULL;

	if (json_text_is(stop, "type", "requires_action"))
		return watch->was_interrupted || answer_pending(watch, err);
	if (*watch->queued_id.text && !watch->was_interrupted &&
	    !client_list(path, 1, &starts, err))
		return false;
	if (json_get_int(json_item(starts, 0), "seq") > json_get_int(idle, "seq"))
		watch->was_cancelled = false;
	else
		watch->stop = json_object_get(stop);
	return true;
}

static bool take_event(struct watch *watch, struct error *err)
{
	auto_json json_object *event = NULL;

	if (!feed_next(&watch->feed, &event, err))
		return false;
	if (!event)
		return fail(err, ERR_CONFLICT, "The session is archived.");
	if (watch->turn->as_json)
		terminal_print_json(event, false);
	else
		narrator_tell(&watch->narrator, event);
	if (json_get_int(event, "seq") < watch->message_seq)
		return true;
	if (json_get(event, "processed_at") && json_text_is(event, "id", watch->queued_id.text))
		watch->queued_id = id_from(NULL);
	watch->was_cancelled |= json_text_is(event, "type", "user.interrupt");
	return !json_text_is(event, "type", "session.status_idle") || take_idle(watch, event, err);
}

/* Turns the first Ctrl-C into an interrupt for the server, and lets any other failure stand. */
static bool pass_on_interrupt(struct watch *watch, struct error *err)
{
	if (exit_status_of(err) != EXIT_INTERRUPTED || watch->was_interrupted)
		return false;
	watch->was_interrupted = true;
	return request_events(watch->turn->session_id, "{\"type\":\"user.interrupt\"}", NULL, err);
}

static bool follow(struct watch *watch, struct error *err)
{
	if (!(watch->turn->message ? send_message(watch, err) : join(watch, err))) {
		/* The message may not have arrived, and then no end of a turn would come. */
		return pass_on_interrupt(watch, err) && fail_interrupted(err);
	}
	while (!watch->stop) {
		if (!take_event(watch, err) && !pass_on_interrupt(watch, err))
			return false;
	}
	return true;
}

static bool judge(const struct watch *watch, struct error *err)
{
	const char *reason = json_get_text(watch->stop, "type") ?: "";

	if (watch->was_interrupted)
		return fail_interrupted(err);
	if (watch->was_cancelled)
		return fail_turn(err, "The turn was interrupted from elsewhere.%s",
				 *watch->queued_id.text ? " The message waits for the next." : "");
	if (!strcmp(reason, "end_turn"))
		return true;
	if (!strcmp(reason, "refusal"))
		return fail_turn(err, "The model refused.");
	if (!strcmp(reason, "budget_reached"))
		return fail_turn(err, "A budget is used up. The turn goes on once it is raised.");
	/* A session.error has told why. */
	return fail_turn(err, "%s", "");
}

bool turn_take(const struct turn *turn, struct error *err)
{
	struct watch watch = { turn, .feed = { turn->session_id, FEED_FROM_NOW, !turn->as_json,
					       RESTART_PATIENCE_MS } };

	/* First, so that no part of the reply comes before the stream is there. */
	if (!feed_open(&watch.feed, err))
		return false;
	interrupt_catch(true);

	bool ok = follow(&watch, err) && judge(&watch, err);

	interrupt_catch(false);
	narrator_clear(&watch.narrator);
	feed_close(&watch.feed);
	json_object_put(watch.stop);
	return ok;
}
