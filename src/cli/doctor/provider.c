/* The check of the model that `default` means. */
#include "cli/doctor/checks.h"
#include "core/target.h"

#define CHANGE_MODEL                                                                               \
	"Correct the key, URL or model: in config.yaml or the server's environment, or with "      \
	"`managed-agents settings set-model`."

static struct finding ask_server(const struct patient *patient)
{
	json_object *model = json_get(patient->runtime, "model");
	const char *name = json_get_text(model, "name"),
		   *provider = json_get_text(model, "provider");
	struct error err;

	if (json_get_text(model, "problem"))
		return FOUND_FAILED(CHANGE_MODEL, "%s", json_get_text(model, "problem"));
	if (!patient->may_ask_model)
		return FOUND_OK("%s of %s is set up. --ask-model tries it.", name, provider);
	if (!check_on_server("model", &err))
		return FOUND_FAILED(CHANGE_MODEL, "%s", err.message);
	return FOUND_OK("%s of %s answered.", name, provider);
}

/* As a server that was started from this shell would. */
static bool resolve(const struct patient *patient, GArray **targets, struct error *err)
{
	auto_settings struct settings stored = { 0 };
	const struct settings from_file = { .document = patient->config.settings };
	bool was_edited;

	return query_exists(patient->db, "SELECT 1 FROM settings WHERE was_edited", NULL,
			    &was_edited, err) &&
	       (!was_edited || settings_load(patient->db, &stored, err)) &&
	       targets_resolve(patient->db, PROJECT_DEFAULT, was_edited ? &stored : &from_file,
			       "default", targets, err);
}

struct finding check_provider(struct patient *patient)
{
	g_autoptr(GArray) targets = NULL;
	struct error err;

	if (patient->runtime)
		return ask_server(patient);
	if (patient->server_pid || patient->is_out_of_reach)
		return FOUND_SKIPPED("The server that runs could not be asked.");
	if (!patient->db || !patient->config.settings)
		return FOUND_SKIPPED("It needs the configuration, the database and its key.");
	if (!resolve(patient, &targets, &err))
		return FOUND_FAILED(CHANGE_MODEL, "%s", err.message);

	const struct target *target = &g_array_index(targets, struct target, 0);

	if (target->problem)
		return FOUND_FAILED(CHANGE_MODEL, "%s", target->problem);
	if (patient->may_ask_model)
		return FOUND_FAILED("Start the server first.", "Only a running server can ask %s.",
				    target->model);
	return FOUND_OK("%s of %s is set up.", target->model, target->connection.name);
}
