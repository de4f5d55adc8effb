#include "base/emit.h"
#include "base/file.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/doctor/checks.h"
#include "cli/exit_status.h"
#include "cli/registry.h"
#include "cli/server/workspace_lock.h"
#include "cli/server_address.h"
#include "cli/terminal.h"
#include "cli/transfer.h"
#include "cli/view.h"
#include "core/stack.h"

enum { FIRST_ANSWER_S = 10 };

static struct workspace_paths chosen;
static gboolean asks_model;

static const GOptionEntry options[] = {
	{ "workspace", 'w', 0, G_OPTION_ARG_FILENAME, &chosen.root,
	  "The workspace (the running server's, or else .)", "DIR" },
	{ "data-dir", 'd', 0, G_OPTION_ARG_FILENAME, &chosen.state,
	  "Where its state is (.managed-agents)", "DIR" },
	{ "config", 'c', 0, G_OPTION_ARG_FILENAME, &chosen.config,
	  "Its configuration (.managed-agents/config.yaml)", "FILE" },
	{ "ask-model", 0, 0, G_OPTION_ARG_NONE, &asks_model,
	  "Have the server ask the model for a few tokens, which the provider bills", NULL },
	{ 0 },
};

static const struct {
	const char *name;
	check *run;
} checks[] = {
	{ "server", check_server },	{ "api_key", check_api_key },
	{ "nginx", check_nginx },	{ "isolation", check_isolation },
	{ "limits", check_limits },	{ "disk", check_disk },
	{ "config", check_config },	{ "database", check_database },
	{ "key_ring", check_key_ring }, { "provider", check_provider },
	{ "storage", check_storage },
};

static const struct {
	const char *name;
	enum style style;
} verdicts[] = {
	[VERDICT_OK] = { "ok", STYLE_GOOD },
	[VERDICT_SKIPPED] = { "skipped", STYLE_FAINT },
	[VERDICT_WARNING] = { "warning", STYLE_NOTICE },
	[VERDICT_FAILED] = { "failed", STYLE_BAD },
};

/* Without a choice, it is that of the server that answers. */
static bool find_workspace(struct patient *patient, struct error *err)
{
	auto_json json_object *places = NULL;

	if (patient->runtime && !chosen.root && !chosen.state && !chosen.config) {
		if (!client_call("GET", "/v1/x/workspace", NULL, &places, err))
			return false;
		chosen.root = g_strdup(json_get_text(places, "root"));
		chosen.state = g_strdup(json_get_text(places, "dataDir"));
		chosen.config = g_strdup(json_get_text(places, "configPath"));
	} else if (!registry_complete_paths(&chosen, err)) {
		return false;
	}
	workspace_init(&patient->workspace, &chosen);
	patient->server_pid = workspace_lock_holder(&patient->workspace);
	if (!patient->runtime || patient->server_pid || patient->is_out_of_reach)
		return true;
	/* Something answers that does not hold this workspace, as far as this user can see. */
	patient->is_out_of_reach = places;
	if (!places) {
		json_object_put(g_steal_pointer(&patient->runtime));
		error_set(&patient->server_error, ERR_CONFLICT, NULL,
			  "The server at this address has another workspace.");
	}
	return true;
}

static void print_finding(const char *name, const struct finding *finding)
{
	terminal_print_styled(stdout, verdicts[finding->verdict].style, "%-8s",
			      verdicts[finding->verdict].name);
	terminal_print(stdout, "%-10s %s\n", name, finding->message);
	if (finding->fix)
		terminal_print_styled(stdout, STYLE_STRONG, "%19sFix: %s\n", "", finding->fix);
}

static void write_finding(GString *out, const char *name, const struct finding *finding)
{
	g_autofree char *message = g_utf8_make_valid(finding->message, -1);

	emit_object(out, NULL);
	emit_text(out, "name", name);
	emit_text(out, "status", verdicts[finding->verdict].name);
	emit_text(out, "message", message);
	emit_text(out, "fix", finding->fix);
	emit_object_end(out);
}

/* Returns whether none failed. */
static bool run_checks(struct patient *patient)
{
	g_autoptr(GString) text = g_string_new(NULL);
	bool ok = true;

	emit_array(text, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
		struct finding finding = checks[i].run(patient);

		if (view_wants_json())
			write_finding(text, checks[i].name, &finding);
		else
			print_finding(checks[i].name, &finding);
		ok &= finding.verdict != VERDICT_FAILED;
		g_free(finding.message);
	}
	emit_array_end(text);

	auto_json json_object *findings = json_parse_stored(text->str);

	if (view_wants_json())
		terminal_print_json(findings, true);
	return ok;
}

static bool examine(struct patient *patient, struct error *err)
{
	g_autofree struct stack_state *state = g_new0(struct stack_state, 1);
	g_autoptr(GError) problem = NULL;
	g_autofree char *scratch = g_dir_make_tmp(PROGRAM_NAME "-doctor-XXXXXX", &problem);

	if (!scratch)
		return fail(err, ERR_INTERNAL, "%s. The server needs to write there too.",
			    problem->message);
	patient->scratch = scratch;
	/* The key ring's code finds its file, and keeps its keys, here. */
	stack = (struct stack){ .state = state, .workspace = patient->workspace };

	bool ok = run_checks(patient);

	db_close(patient->db);
	return file_remove_tree(scratch, err) && (ok || fail_quietly(err));
}

static bool run(char **operands, struct error *err)
{
	const struct server_address *address;

	if (!server_address_get(&address, err))
		return false;

	struct patient patient = { .is_out_of_reach = !address->is_local,
				   .may_ask_model = asks_model };

	transfer_patience_s = FIRST_ANSWER_S;
	client_call("GET", "/v1/x/runtime", NULL, &patient.runtime, &patient.server_error);
	transfer_patience_s = TRANSFER_PATIENCE_S;

	bool ok = find_workspace(&patient, err) && examine(&patient, err);

	json_object_put(patient.runtime);
	config_clear(&patient.config);
	workspace_clear(&patient.workspace);
	return ok;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Check the machine, the workspace and the server, and say what to fix",
	.description =
		"It works whether or not the server runs, and changes nothing. It fails if a "
		"check does; a warning is no failure. No provider is called without "
		"--ask-model.",
	.examples = "managed-agents doctor\n"
		    "managed-agents doctor --workspace my-agents --ask-model",
	.options = options,
	.takes = TAKES_API,
	.run = run,
};
