#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/session.h"

static char *at, *agent, *model, *title;
static int version;
static gboolean no_workspace;

static const GOptionEntry options[] = {
	{ "at", 0, 0, G_OPTION_ARG_FILENAME, &at,
	  "An event or the run of the last turn to keep (the latest that has ended)", "ID" },
	{ "agent", 'a', 0, G_OPTION_ARG_FILENAME, &agent, "Go on with this agent", "ID" },
	{ "agent-version", 0, 0, G_OPTION_ARG_INT, &version, "That agent's version (its latest)",
	  "NUMBER" },
	{ "model", 'm', 0, G_OPTION_ARG_FILENAME, &model, "Go on with this model", "MODEL" },
	{ "title", 't', 0, G_OPTION_ARG_FILENAME, &title, "A title (the source's)", "TEXT" },
	{ "no-workspace", 0, 0, G_OPTION_ARG_NONE, &no_workspace, "Start with no files", NULL },
	{ 0 },
};

static bool run_fork(char **operands, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, at && g_str_has_prefix(at, "run_") ? "run_id" : "event_id", at);
	if (agent || version) {
		emit_object(body, "agent");
		emit_text(body, "id", agent);
		if (version)
			emit_int(body, "version", version);
		emit_object_end(body);
	}
	emit_text(body, "model", model);
	emit_text(body, "title", title);
	emit_text(body, "workspace", no_workspace ? "empty" : NULL);
	emit_object_end(body);
	return call_run(&(struct call){ "POST", "/v1/sessions/{}/fork", .done = "{id}" }, operands,
			body->str, err);
}

const struct command session_fork_command = {
	.name = "fork",
	.operands = "SESSION_ID",
	.summary = "Start a session from the end of one of this one's turns, and print its id",
	.examples = "managed-agents session fork SESSION_ID\n"
		    "managed-agents session fork SESSION_ID --at RUN_ID --model gpt-5",
	.options = options,
	.takes = TAKES_API,
	.run = run_fork,
};
