/* The checks of whether the server answers, and lets this user in. */
#include "cli/client.h"
#include "cli/doctor/checks.h"
#include "cli/exit_status.h"
#include "core/api_key.h"

bool check_on_server(const char *area, struct error *err)
{
	g_autofree char *body = g_strdup_printf("{\"area\":\"%s\"}", area);
	auto_json json_object *report = NULL;

	if (!client_call("POST", "/v1/x/settings/test", body, &report, err))
		return false;
	json_each(item, json_get(report, "checks")) {
		if (json_text_is(item, "status", "failed"))
			return fail(err, ERR_UPSTREAM, "%s", json_get_text(item, "message"));
	}
	return true;
}

static bool was_refused(const struct patient *patient)
{
	return !patient->runtime && exit_status_of(&patient->server_error) == EXIT_DENIED;
}

static struct finding explain_silence(const struct patient *patient)
{
	const struct error *err = &patient->server_error;

	if (patient->server_pid && g_strcmp0(err->code, CODE_NOT_LISTENING) != 0)
		return FOUND_FAILED("If this is its address, read its log and restart it.",
				    "Process %d serves this workspace. %s", patient->server_pid,
				    err->message);
	if (patient->is_out_of_reach || g_strcmp0(err->code, CODE_NOT_LISTENING) != 0)
		return FOUND_FAILED("Check --url or --port. If another program has the port, start "
				    "the server on another.",
				    "%s", err->message);
	if (patient->server_pid)
		return FOUND_FAILED("Give --port or --url, as the server printed it at start.",
				    "Process %d serves this workspace, but not at this address.",
				    patient->server_pid);
	return FOUND_WARNING("Run `managed-agents start`.", "No server is running.");
}

struct finding check_server(struct patient *patient)
{
	struct error err;

	if (was_refused(patient))
		return FOUND_OK("A server answers.");
	if (!patient->runtime)
		return explain_silence(patient);
	if (!client_call("GET", "/v1/x/health", NULL, NULL, &err))
		return FOUND_FAILED("See the checks below, and `managed-agents logs --level warn`.",
				    "%s", err.message);

	auto_json json_object *runner = NULL;

	if (client_call("GET", "/v1/x/runner", NULL, &runner, &err) &&
	    !json_text_is(runner, "status", "running"))
		return FOUND_WARNING("Run `managed-agents runner resume`.",
				     "The runner is %s, so no turn starts.",
				     json_get_text(runner, "status"));
	return FOUND_OK("Version %s is healthy.", json_get_text(patient->runtime, "version"));
}

struct finding check_api_key(struct patient *patient)
{
	if (was_refused(patient))
		return FOUND_FAILED(
			"Give a key with --api-key. If all are lost, restart the server "
			"with " API_KEY_VARIABLE " set to a new one.",
			"%s", patient->server_error.message);
	if (!patient->runtime)
		return FOUND_SKIPPED("Only a running server can try a key.");
	if (json_get_bool(patient->runtime, "auth_enabled"))
		return FOUND_OK("The server accepts the key.");
	return FOUND_OK("None is needed: only this OS user, on this machine, is let in.");
}
