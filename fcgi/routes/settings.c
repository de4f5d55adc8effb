#include <string.h>

#include "base/emit.h"
#include "core/secret.h"
#include "core/settings_check.h"
#include "core/stack.h"
#include "fcgi/probe.h"
#include "fcgi/route.h"

struct save_input {
	int64_t revision;
	json_object *config;
};

static const struct field save_fields[] = {
	{ FIELD(save_input, revision), .required = true, .min = 1,
	  .doc = "The one that was read." },
	{ FIELD(save_input, config), .types = FIELD_OBJECT, .required = true,
	  .doc = "The whole document." },
	{ 0 },
};

struct test_input {
	const char *area;
	json_object *config, *full_config;
};

static const struct field test_fields[] = {
	{ FIELD(test_input, area), .required = true,
	  CHOICES("model", "loop_engine", "storage.metadata", "storage.artifacts", "memory",
		  "sandbox") },
	{ FIELD(test_input, config), .types = FIELD_OBJECT,
	  .doc = "To try in place of that area." },
	{ FIELD(test_input, full_config), .types = FIELD_OBJECT,
	  .doc = "To try in place of the saved document." },
	{ 0 },
};

/* A key that cannot be opened is as good as none, and must not keep anyone from replacing it. */
static const char *key_state(struct db *db, json_object *model)
{
	g_autofree char *key = NULL;
	g_autofree char *value = NULL;
	struct error ignored;

	if (!settings_model_key(db, model, &key, &ignored) || !key)
		return "not_set";
	return secret_expand("api_key", key, &value, &ignored) ? "configured" : "missing_env";
}

/* Every run reads the saved document, so that is always the effective one. */
static bool write_settings(struct request *req, bool with_adapters, struct error *err)
{
	auto_settings struct settings settings = { 0 };
	GString *out = req->reply;

	if (!settings_load(req->db, &settings, err))
		return false;
	emit_object(out, NULL);
	emit_int(out, "schema_version", json_get_int(settings.document, "schema_version"));
	emit_int(out, "revision", settings.revision);
	emit_int(out, "effective_revision", settings.revision);
	emit_tree(out, "saved_config", settings.document);
	emit_tree(out, "effective_config", settings.document);
	emit_members(
		out,
		"{\"restart_required\":false,\"activation_status\":\"active\",\"activation_errors\":[]}");
	emit_object(out, "diagnostics");
	emit_object(out, "metadata");
	emit_text(out, "path", stack.workspace.database);
	emit_text(out, "health", "ok"); /* it has just been read */
	emit_object_end(out);
	emit_object_end(out);
	emit_object(out, "secret_states");
	emit_object(out, "model");
	emit_text(out, "api_key", key_state(req->db, json_get(settings.document, "model")));
	emit_object_end(out);
	emit_object_end(out);
	if (with_adapters)
		settings_write_adapters(out);
	emit_object_end(out);
	return true;
}

static bool handle_get(struct request *req, struct error *err)
{
	return write_settings(req, true, err);
}

static void write_issues(GString *out, const GString *issues)
{
	emit_array(out, "errors");
	g_string_append(out, issues->str);
	emit_array_end(out);
	emit_json(out, "warnings", "[]");
}

/* Finishes `beside`, which is from request_begin_beside_error(). */
static bool refuse(GString *beside, const GString *issues, struct error *err)
{
	write_issues(beside, issues);
	emit_object_end(beside);

	auto_json json_object *verdict = json_parse_stored(beside->str);

	return fail(err, ERR_UNPROCESSABLE, "%s",
		    json_get_text(json_item(json_get(verdict, "errors"), 0), "message"));
}

static bool check_revision(struct request *req, int64_t revision, struct error *err)
{
	auto_settings struct settings stored = { 0 };

	if (!settings_load(req->db, &stored, err))
		return false;
	if (revision == stored.revision)
		return true;

	GString *beside = request_begin_beside_error(req);

	emit_int(beside, "revision", stored.revision);
	emit_tree(beside, "saved_config", stored.document);
	emit_object_end(beside);
	return fail(err, ERR_STALE,
		    "The settings have changed since that revision. Read them again.");
}

static bool handle_save(struct request *req, struct error *err)
{
	const struct save_input *input = req->input;
	g_autoptr(GString) issues = g_string_new(NULL);

	if (!check_revision(req, input->revision, err) ||
	    !settings_check(req->db, input->config, issues, err))
		return false;
	if (issues->len) {
		GString *beside = request_begin_beside_error(req);

		emit_bool(beside, "valid", false);
		return refuse(beside, issues, err);
	}
	settings_normalize(input->config);
	req->limits_changed = true;
	return settings_save(req->db, input->config, true, err) && write_settings(req, false, err);
}

static bool handle_validate(struct request *req, struct error *err)
{
	g_autoptr(GString) issues = g_string_new(NULL);

	if (!settings_check(req->db, req->body, issues, err))
		return false;
	emit_object(req->reply, NULL);
	emit_bool(req->reply, "valid", !issues->len);
	write_issues(req->reply, issues);
	if (!issues->len) {
		auto_json json_object *shown = settings_mask(req->body);

		settings_normalize(shown);
		emit_tree(req->reply, "normalized_config", shown);
	}
	emit_object_end(req->reply);
	return true;
}

/* Only the section that holds the area is checked, so that a fault elsewhere is no obstacle. */
static bool check_candidate(struct db *db, json_object *candidate, const struct test_input *input,
			    GString *issues, struct error *err)
{
	g_auto(GStrv) path = g_strsplit(input->area, ".", 2);
	json_object *holder = path[1] ? json_get(candidate, path[0]) : candidate;

	if (input->config && json_object_is_type(holder, json_type_object))
		json_set(holder, path[1] ?: path[0], input->config);
	return settings_check_section(db, candidate, path[0], issues, err);
}

static bool test_artifacts(struct request *req, json_object *artifacts)
{
	GString *errand = request_begin_errand(req, "test_storage");

	emit_text(errand, "connection",
		  json_get_text(json_get(artifacts, "options"), "connection"));
	emit_object_end(errand);
	return true;
}

static bool handle_test(struct request *req, struct error *err)
{
	const struct test_input *input = req->input;
	auto_settings struct settings stored = { 0 };
	g_autoptr(GString) issues = g_string_new(NULL);

	if (!settings_load(req->db, &stored, err))
		return false;

	json_object *candidate = input->full_config ?: stored.document;

	if (!check_candidate(req->db, candidate, input, issues, err))
		return false;
	if (issues->len) {
		GString *beside = request_begin_beside_error(req);

		emit_text(beside, "area", input->area);
		emit_members(beside, "{\"ok\":false,\"status\":\"failed\",\"checks\":[]}");
		return refuse(beside, issues, err);
	}
	if (!strcmp(input->area, "storage.artifacts"))
		return test_artifacts(req, json_get(json_get(candidate, "storage"), "artifacts"));
	if (strcmp(input->area, "model") != 0)
		return probe_area(req->db, input->area, candidate, req->reply, err);

	GString *errand = request_begin_errand(req, "test_settings");

	emit_int(errand, "project", req->project);
	emit_tree(errand, "model", json_get(candidate, "model"));
	emit_object_end(errand);
	return true;
}

const struct route settings_routes[] = {
	{ "GET", "/v1/x/settings", handle_get, ACCESS_READ, .reply = "Settings",
	  .summary = "Get the settings" },
	{ "PUT", "/v1/x/settings", handle_save, ACCESS_WRITE, .body = save_fields,
	  .input_size = sizeof(struct save_input), .reply = "SavedSettings", .changes = "settings",
	  .summary = "Replace the settings" },
	{ "POST", "/v1/x/settings/validate", handle_validate, ACCESS_READ, .body = settings_fields,
	  .checks_own_body = true, .reply = "SettingsValidation",
	  .summary = "Check a settings document without saving it" },
	{ "POST", "/v1/x/settings/test", handle_test, ACCESS_READ, .body = test_fields,
	  .input_size = sizeof(struct test_input), .reply = "CheckReport",
	  .summary = "Try one area of the settings" },
	{ 0 },
};
