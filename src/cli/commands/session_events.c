/* The commands that read a session's events. */
#include <inttypes.h>
#include <string.h>

#include "cli/chat/feed.h"
#include "cli/chat/narrator.h"
#include "cli/client.h"
#include "cli/commands/session.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"
#include "cli/view.h"
#include "core/content.h"

#define EVENTS_PATH "/v1/sessions/{}/events"

/* What a person wants to know of an event beside its type. The caller owns it. */
static char *describe(json_object *event)
{
	if (json_get(event, "name") && json_get(event, "input"))
		return narrator_describe_call(event);

	GString *text = g_string_new(json_get_text(json_get(event, "error"), "message")
					     ?: json_get_text(json_get(event, "stop_reason"), "type")
					     ?: json_get_text(event, "result"));

	content_append_text(text, json_get(event, "content"));
	return g_strchomp(g_string_free(text, false));
}

static void print_event(json_object *event)
{
	g_autofree char *description = describe(event);
	g_autoptr(GString) text = g_string_new(description);

	/* Indented, so that no line of it can pass for an event. */
	g_string_replace(text, "\n", "\n    ", 0);
	terminal_print_styled(stdout, STYLE_FAINT, "%" PRId64 " %s ", json_get_int(event, "seq"),
			      json_get_text(event, "processed_at") ?: "queued");
	terminal_print_styled(stdout, STYLE_STRONG, "%s", json_get_text(event, "type"));
	terminal_print(stdout, "%s%s\n", text->len ? " " : "", text->str);
}

static gint64 after_seq = FEED_FROM_NOW;

static const GOptionEntry tail_options[] = {
	{ "after", 0, 0, G_OPTION_ARG_INT64, &after_seq,
	  "First replay the events after this one; 0 replays them all", "SEQ" },
	{ 0 },
};

static bool run_tail(char **operands, struct error *err)
{
	auto_feed struct feed feed = { operands[0], after_seq, .patience_ms = FEED_WAIT_FOR_EVER };

	if (after_seq < FEED_FROM_NOW)
		return fail_usage(err, "--after must not be negative.");
	if (!feed_open(&feed, err))
		return false;
	terminal_print_styled(stderr, STYLE_FAINT, "Following %s. Ctrl-C leaves.\n", operands[0]);
	while (terminal_check_output(err)) {
		auto_json json_object *event = NULL;

		if (!feed_next(&feed, &event, err))
			return false;
		if (!event)
			return true;
		if (view_wants_json())
			terminal_print_json(event, false);
		else
			print_event(event);
	}
	return false;
}

const struct command session_tail_command = {
	.name = "tail",
	.operands = "SESSION_ID",
	.summary = "Follow a session's events as they happen",
	.description =
		"It waits out a restart of the server and misses nothing. It ends only when the "
		"session is archived or deleted. --json prints each event as a line.",
	.examples = "managed-agents session tail SESSION_ID\n"
		    "managed-agents session tail SESSION_ID --after 0 --json",
	.options = tail_options,
	.takes = TAKES_API,
	.run = run_tail,
};

static void print_page(void *unused, json_object *events)
{
	json_each(event, events)
		terminal_print_json(event, false);
}

static bool run_logs(char **operands, struct error *err)
{
	g_autofree char *path = client_path(EVENTS_PATH, operands);

	return client_read_pages(path, CLIENT_ALL, print_page, NULL, err);
}

const struct command session_logs_command = {
	.name = "logs",
	.operands = "SESSION_ID",
	.summary = "Print every event of a session, one JSON object a line",
	.examples = "managed-agents session logs SESSION_ID > events.jsonl",
	.takes = TAKES_API,
	.run = run_logs,
};

static const struct column details[] = {
	{ "Id", .path = "session.id" },
	{ "Title", .path = "session.title" },
	{ "Status", .path = "session.status", .is_status = true },
	{ "Last stop", .path = "idle.stop_reason.type", .is_status = true },
	{ "Agent", .path = "session.agent.id" },
	{ "Agent version", .path = "session.agent.version" },
	{ "Model", .path = "session.agent.model.id" },
	{ "Environment", .path = "session.environment_id" },
	{ "Events", .path = "latest.seq" },
	{ "Input tokens", .path = "session.usage.input_tokens" },
	{ "Output tokens", .path = "session.usage.output_tokens" },
	{ "Cost", .path = "session.usage.list_cost.amount", .format = format_cents },
	{ "Created", .path = "session.created_at", .format = format_age },
	{ "Updated", .path = "session.updated_at", .format = format_age },
	{ 0 },
};

static bool add_latest(json_object *view, const char *key, const char *pattern, char **operands,
		       struct error *err)
{
	g_autofree char *path = client_path(pattern, operands);
	auto_json json_object *events = NULL;

	if (!client_list(path, 1, &events, err))
		return false;
	json_set(view, key, json_item(events, 0));
	return true;
}

static bool add_events(json_object *view, char **operands, struct error *err)
{
	g_autofree char *path = client_path(EVENTS_PATH, operands);
	auto_json json_object *events = NULL;

	if (!view_wants_json())
		return add_latest(view, "latest", EVENTS_PATH "?order=desc", operands, err) &&
		       add_latest(view, "idle", EVENTS_PATH "?order=desc&types=session.status_idle",
				  operands, err);
	if (!client_list(path, CLIENT_ALL, &events, err))
		return false;
	json_set(view, "events", events);
	return true;
}

static bool run_inspect(char **operands, struct error *err)
{
	g_autofree char *path = client_path("/v1/sessions/{}", operands);
	auto_json json_object *view = json_object_new_object();
	auto_json json_object *session = NULL;

	if (!client_call("GET", path, NULL, &session, err))
		return false;
	json_set(view, "session", session);
	if (!add_events(view, operands, err))
		return false;
	view_details(details, view);
	return true;
}

const struct command session_inspect_command = {
	.name = "inspect",
	.operands = "SESSION_ID",
	.summary = "Summarise a session",
	.description = "--json prints the session and all its events, as `session` and `events`.",
	.examples = "managed-agents session inspect SESSION_ID",
	.takes = TAKES_API,
	.run = run_inspect,
};
