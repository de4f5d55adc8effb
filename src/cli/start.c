#include <inttypes.h>

#include "base/log.h"
#include "cli/command.h"
#include "cli/reload.h"
#include "cli/server/supervisor.h"
#include "cli/terminal.h"
#include "core/api_key.h"
#include "core/config.h"
#include "core/seed.h"

static struct workspace_paths chosen;
static char *host;
static int port = DEFAULT_PORT;

static const GOptionEntry options[] = {
	{ "host", 0, 0, G_OPTION_ARG_STRING, &host, "The address to listen on (127.0.0.1)",
	  "HOST" },
	{ "port", 'p', 0, G_OPTION_ARG_INT, &port, "The port, or 0 for any (3000)", "PORT" },
	{ "workspace", 'w', 0, G_OPTION_ARG_FILENAME, &chosen.root, "The workspace (.)", "DIR" },
	{ "data-dir", 'd', 0, G_OPTION_ARG_FILENAME, &chosen.state,
	  "Where its state is (.managed-agents)", "DIR" },
	{ "config", 'c', 0, G_OPTION_ARG_FILENAME, &chosen.config,
	  "Its configuration (.managed-agents/config.yaml)", "FILE" },
	{ "agents-dir", 0, 0, G_OPTION_ARG_FILENAME, &chosen.agents, "Its agent files (agents)",
	  "DIR" },
	{ "log-file", 0, 0, G_OPTION_ARG_FILENAME, &chosen.log,
	  "The log (logs/runtime.log, in the state)", "FILE" },
	{ 0 },
};

struct summary {
	int64_t agent_count;
	bool has_keys;
};

static bool import_agents(const struct supervisor *supervisor, struct summary *summary,
			  struct error *err)
{
	g_autoptr(GPtrArray) seeds = seed_read(supervisor->workspace->paths.agents);
	g_autoptr(GString) text = g_string_new(NULL);
	auto_txn struct db *txn = db_begin_write(supervisor->db, err);

	if (!txn || !seed_apply(txn, PROJECT_DEFAULT, seeds, false, text, err) ||
	    !db_commit(txn, err))
		return false;

	auto_json json_object *report = json_parse_stored(text->str);

	reload_print_problems(report);
	summary->agent_count = json_get_int(report, "agents_loaded");
	return true;
}

/* A server that others can reach is never without a key. */
static bool settle_keys(const struct supervisor *supervisor, struct summary *summary,
			struct error *err)
{
	auto_txn struct db *txn = db_begin_write(supervisor->db, err);
	g_autoptr(GString) text = g_string_new(NULL);

	if (!txn || !api_key_import_environment(txn, PROJECT_DEFAULT, err) ||
	    !api_key_any(txn, &summary->has_keys, err))
		return false;
	if (summary->has_keys || supervisor->listener.is_loopback)
		return db_commit(txn, err);
	if (!api_key_create(txn, PROJECT_DEFAULT, "first key", text, err) || !db_commit(txn, err))
		return false;
	db_await_durable(txn);

	auto_json json_object *key = json_parse_stored(text->str);

	terminal_print(stdout,
		       "This address needs an API key. Here is one, shown only now:\n\n  %s\n\n",
		       json_get_text(key, "secret_key"));
	summary->has_keys = true;
	return true;
}

static void print_banner(const struct supervisor *supervisor, const struct config *config,
			 const struct summary *summary)
{
	const char *sandbox_problem = supervisor->state->sandbox_problem;
	g_autofree char *model =
		config->vendor ? g_strdup_printf("%s (%s)", config->model_id, config->vendor->name)
			       : g_strconcat("none. ", config->problem, NULL);

	terminal_print(stdout,
		       "%s\n"
		       "  Workspace: %s\n"
		       "  Config:    %s\n"
		       "  Model:     %s\n"
		       "  Sandbox:   %s%s\n"
		       "  Agents:    %" PRId64 "%s\n"
		       "  Access:    %s\n"
		       "  URL:       http://%s\n",
		       PACKAGE_STRING, supervisor->workspace->paths.root,
		       supervisor->workspace->paths.config, model,
		       *sandbox_problem ? "none, so tools will fail. "
					: "local (isolated, no network, limited by rlimits)",
		       sandbox_problem, summary->agent_count,
		       summary->agent_count ? ""
					    : ". `managed-agents init` writes one to start from.",
		       summary->has_keys ? "with an API key" : "this OS user, on this machine",
		       supervisor->listener.authority);
}

static bool serve(struct supervisor *supervisor, const struct config *config, struct error *err)
{
	struct summary summary;

	if (!import_agents(supervisor, &summary, err) || !settle_keys(supervisor, &summary, err) ||
	    !supervisor_start(supervisor, err))
		return false;
	log_info("Listening on %s.", supervisor->listener.authority);
	print_banner(supervisor, config, &summary);
	return supervisor_run(supervisor, err);
}

static bool run(const char *none, struct error *err)
{
	auto_workspace struct workspace workspace = { 0 };
	auto_config struct config config = { 0 };
	struct supervisor supervisor;

	workspace_init(&workspace, &chosen);
	if (!g_file_test(workspace.paths.root, G_FILE_TEST_IS_DIR))
		return fail(err, ERR_NOT_FOUND,
			    "There is no directory %s. `managed-agents init` makes one.",
			    workspace.paths.root);
	if (chosen.config && !g_file_test(workspace.paths.config, G_FILE_TEST_EXISTS))
		return fail(err, ERR_NOT_FOUND, "There is no file %s.", workspace.paths.config);
	if (chosen.agents && !g_file_test(workspace.paths.agents, G_FILE_TEST_IS_DIR))
		return fail(err, ERR_NOT_FOUND, "There is no directory %s.",
			    workspace.paths.agents);
	if (!config_load(&config, workspace.paths.config, err))
		return false;

	bool ok = supervisor_open(&supervisor, &workspace, host ?: "127.0.0.1", port, err) &&
		  serve(&supervisor, &config, err);

	supervisor_close(&supervisor, config.limits.drain_seconds * 1000);
	return ok;
}

const struct command start_command = {
	.name = "start",
	.summary = "Run the server in the foreground, until Ctrl-C or SIGTERM",
	.options = options,
	.run = run,
};
