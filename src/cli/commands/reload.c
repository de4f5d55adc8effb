#include "cli/commands/reload.h"

#include <inttypes.h>

#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"
#include "cli/view.h"

static gboolean force;

static const GOptionEntry options[] = {
	{ "force", 0, 0, G_OPTION_ARG_NONE, &force,
	  "Let a changed file replace edits made through the API", NULL },
	{ 0 },
};

static size_t print_problems(json_object *problems, const char *label, const char *folder)
{
	json_each(problem, problems)
		terminal_print(stderr, "%s: %s/%s: %s\n", label, folder,
			       json_get_text(problem, "file"), json_get_text(problem, "reason"));
	return json_count(problems);
}

size_t reload_print_problems(json_object *report)
{
	return print_problems(json_get(json_get(report, "skills"), "errors"), "Not loaded",
			      "skills") +
	       print_problems(json_get(report, "errors"), "Not loaded", "agents") +
	       print_problems(json_get(report, "conflicts"), "Conflict", "agents");
}

static void print_changes(json_object *report, const char *id_key, const char *folder)
{
	static const char *const kinds[][2] = { { "created", "Created" },
						{ "updated", "Updated" } };

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		json_each(change, json_get(report, kinds[i][0]))
			terminal_print(stdout, "%s %s from %s/%s\n", kinds[i][1],
				       json_get_text(change, id_key), folder,
				       json_get_text(change, "file"));
	}
}

static bool run(char **operands, struct error *err)
{
	auto_json json_object *report = NULL;

	if (!client_call("POST", "/v1/x/reload", force ? "{\"force\":true}" : "{}", &report, err))
		return false;
	if (!view_wants_json()) {
		print_changes(json_get(report, "skills"), "skill_id", "skills");
		print_changes(report, "agent_id", "agents");
	}
	view_result(report, "Agents loaded: %" PRId64, json_get_int(report, "agents_loaded"));
	return !reload_print_problems(report) || fail_quietly(err);
}

const struct command reload_command = {
	.name = "reload",
	.summary = "Import the workspace's agents and skills again",
	.description = "It fails if a file cannot be loaded, and loads the others all the same.",
	.examples = "managed-agents reload",
	.options = options,
	.takes = TAKES_API,
	.run = run,
};
