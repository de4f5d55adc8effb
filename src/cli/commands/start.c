#include <inttypes.h>
#include <malloc.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/commands/commands.h"
#include "cli/commands/reload.h"
#include "cli/registry.h"
#include "cli/server/supervisor.h"
#include "cli/server_address.h"
#include "cli/terminal.h"
#include "core/api_key.h"
#include "core/config.h"
#include "core/import.h"
#include "core/run_control.h"
#include "core/target.h"

static struct workspace_paths chosen;
static char *host;
static int port = DEFAULT_PORT;
static gboolean forget_secrets;

static const GOptionEntry options[] = {
	{ "host", 0, 0, G_OPTION_ARG_STRING, &host, "The address to listen on (127.0.0.1)",
	  "HOST" },
	{ "port", 'p', 0, G_OPTION_ARG_INT, &port, "The port, or 0 for any (3000)", "PORT" },
	{ "workspace", 'w', 0, G_OPTION_ARG_FILENAME, &chosen.root,
	  "The workspace, or its registered id or name (.)", "DIR" },
	{ "data-dir", 'd', 0, G_OPTION_ARG_FILENAME, &chosen.state,
	  "Where its state is (.managed-agents)", "DIR" },
	{ "config", 'c', 0, G_OPTION_ARG_FILENAME, &chosen.config,
	  "Its configuration (.managed-agents/config.yaml)", "FILE" },
	{ "agents-dir", 0, 0, G_OPTION_ARG_FILENAME, &chosen.agents, "Its agent files (agents)",
	  "DIR" },
	{ "skills-dir", 0, 0, G_OPTION_ARG_FILENAME, &chosen.skills, "Its skill folders (skills)",
	  "DIR" },
	{ "log-file", 0, 0, G_OPTION_ARG_FILENAME, &chosen.log,
	  "The log (logs/runtime.log, in the state)", "FILE" },
	{ "forget-secrets", 0, 0, G_OPTION_ARG_NONE, &forget_secrets,
	  "Erase the stored secrets if their key is lost", NULL },
	{ 0 },
};

struct summary {
	int64_t agent_count;
	bool has_keys;
	char model[sizeof(((struct error *)0)->message) + 64];
};

static bool name_model(struct db *db, struct summary *summary, struct error *err)
{
	auto_settings struct settings settings = { 0 };
	g_autoptr(GArray) targets = NULL;

	if (!settings_load(db, &settings, err) ||
	    !targets_resolve(db, PROJECT_DEFAULT, &settings, "default", &targets, err))
		return false;

	const struct target *target = &g_array_index(targets, struct target, 0);

	if (target->problem)
		g_snprintf(summary->model, sizeof(summary->model), "none. %s", target->problem);
	else
		g_snprintf(summary->model, sizeof(summary->model), "%s (%s)", target->model,
			   target->connection.name);
	return true;
}

static bool import_settings(const struct supervisor *supervisor, const struct config *config,
			    struct summary *summary, struct error *err)
{
	auto_txn struct db *txn = db_begin_write(supervisor->db, err);
	bool is_ignored;

	if (!txn || !config_apply(txn, config, &is_ignored, err) || !price_import_list(txn, err) ||
	    !name_model(txn, summary, err) || !db_commit(txn, err))
		return false;
	if (is_ignored)
		log_warn(
			"%s is not used, since the settings were saved through the API. Change them at /v1/x/settings.",
			supervisor->workspace->paths.config);
	return true;
}

static bool import_files(const struct supervisor *supervisor, struct summary *summary,
			 struct error *err)
{
	g_autoptr(GPtrArray) seeds =
		import_read(supervisor->db, PROJECT_DEFAULT, &supervisor->workspace->paths, false);
	g_autoptr(GString) text = g_string_new(NULL);
	auto_txn struct db *txn = db_begin_write(supervisor->db, err);

	if (!txn || !import_apply(txn, PROJECT_DEFAULT, seeds, false, text, err) ||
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

static bool warn_if_drained(struct db *db, struct error *err)
{
	bool is_drained;

	if (!run_control_is_drained(db, &is_drained, err))
		return false;
	if (is_drained)
		log_warn(
			"The runner is drained, and starts no turn until `managed-agents runner resume`.");
	return true;
}

static void print_banner(const struct supervisor *supervisor, const struct summary *summary)
{
	const char *sandbox_problem = supervisor->state->sandbox_problem;

	terminal_print(stdout,
		       "%s\n"
		       "  Workspace: %s\n"
		       "  Config:    %s\n"
		       "  Model:     %s\n"
		       "  Sandbox:   %s%s\n"
		       "  Agents:    %" PRId64 "%s\n"
		       "  Access:    %s\n"
		       "  Dashboard: http://%s/dashboard\n"
		       "  URL:       http://%s\n",
		       PACKAGE_STRING, supervisor->workspace->paths.root,
		       supervisor->workspace->paths.config, summary->model,
		       *sandbox_problem ? "none, so tools will fail. "
					: "local (isolated, no network, limited by rlimits)",
		       sandbox_problem, summary->agent_count,
		       summary->agent_count ? ""
					    : ". `managed-agents init` writes one to start from.",
		       summary->has_keys ? "with an API key" : "this OS user, on this machine",
		       supervisor->listener.authority, supervisor->listener.authority);
}

static bool serve(struct supervisor *supervisor, const struct config *config, struct error *err)
{
	struct summary summary;

	if (!keyring_open(supervisor->db, forget_secrets, err) ||
	    !import_settings(supervisor, config, &summary, err) ||
	    !import_files(supervisor, &summary, err) || !settle_keys(supervisor, &summary, err) ||
	    !warn_if_drained(supervisor->db, err) || !supervisor_start(supervisor, err))
		return false;
	db_release_memory(supervisor->db);
	malloc_trim(0); /* starting took far more than supervising does */
	log_info("Listening on %s.", supervisor->listener.authority);
	print_banner(supervisor, &summary);
	return supervisor_run(supervisor, err);
}

/* With the port that it got, and without --forget-secrets, which was meant for one start. */
static bool start_again(const char *program, int bound_port, struct error *err)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(argv, g_strdup(program));
	g_ptr_array_add(argv, g_strdup(start_command.name));
	g_ptr_array_add(argv, g_strdup_printf("--port=%d", bound_port));
	for (const GOptionEntry *option = options; option->long_name; option++) {
		bool is_text =
			option->arg == G_OPTION_ARG_STRING || option->arg == G_OPTION_ARG_FILENAME;
		const char *value = is_text ? *(char **)option->arg_data : NULL;

		if (value)
			g_ptr_array_add(argv, g_strdup_printf("--%s=%s", option->long_name, value));
	}
	g_ptr_array_add(argv, NULL);
	log_info("Restarting.");
	execv(program, (char **)argv->pdata);
	return fail_errno(err, "Cannot run %s again", program);
}

static bool run(char **operands, struct error *err)
{
	auto_workspace struct workspace workspace = { 0 };
	auto_config struct config config = { 0 };
	/* Read now: once an upgrade has replaced the file, the link no longer names it. */
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	const char *log_level = g_getenv(LOG_LEVEL_VARIABLE) ?: "";
	struct supervisor supervisor;

	if (*log_level && !log_level_parse(log_level, &(enum log_level){ 0 }))
		return fail(err, ERR_INVALID,
			    LOG_LEVEL_VARIABLE " must be debug, info, warn or error.");
	if (!registry_complete_paths(&chosen, err))
		return false;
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
	if (chosen.skills && !g_file_test(workspace.paths.skills, G_FILE_TEST_IS_DIR))
		return fail(err, ERR_NOT_FOUND, "There is no directory %s.",
			    workspace.paths.skills);
	if (!config_read(workspace.paths.config, &config, err))
		return false;

	bool ok = supervisor_open(&supervisor, &workspace, host ?: "127.0.0.1", port, err) &&
		  serve(&supervisor, &config, err);

	supervisor_close(&supervisor);
	return ok &&
	       (!supervisor.restarting || start_again(program, supervisor.listener.port, err));
}

const struct command start_command = {
	.name = "start",
	.summary = "Run the server in the foreground, until Ctrl-C or SIGTERM",
	.description =
		"Any address but a loopback one needs an API key. If there is none, it makes "
		"one and prints it once.",
	.examples = "managed-agents start\n"
		    "managed-agents start --workspace my-agents --host 127.0.0.1 --port 3000",
	.options = options,
	.run = run,
};
