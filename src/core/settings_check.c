#include "core/settings_check.h"

#include <string.h>

#include "base/emit.h"
#include "base/schema.h"
#include "core/preset.h"
#include "core/secret.h"
#include "core/stack.h"
#include "core/storage.h"

static const struct field no_options[] = { { 0 } };

enum standing {
	ABSENT,
	WORKING,
	DORMANT, /* every document names it, but nothing in this release uses it */
};

static const struct adapter {
	const char *section, *part; /* "storage" has two parts */
	const char *id, *label;
	enum standing standing;
	const struct field *options;
} adapters[] = {
	{ "loop_engine", NULL, "builtin", "Built-in", WORKING, settings_loop_options },
	{ "loop_engine", NULL, "harness", "Harness", ABSENT, no_options },
	{ "loop_engine", NULL, "codex", "Codex", ABSENT, no_options },
	{ "loop_engine", NULL, "claude", "Claude", ABSENT, no_options },
	{ "storage", "metadata", "sqlite", "SQLite", WORKING, no_options },
	{ "storage", "metadata", "postgres", "PostgreSQL", ABSENT, no_options },
	{ "storage", "metadata", "mysql", "MySQL", ABSENT, no_options },
	{ "storage", "artifacts", "local", "Local disk", WORKING, no_options },
	{ "storage", "artifacts", "s3", "S3", WORKING, settings_artifact_options },
	{ "memory", NULL, "sqlite", "SQLite", WORKING, no_options },
	{ "memory", NULL, "memu", "MemU", ABSENT, no_options },
	{ "memory", NULL, "mem0", "mem0", ABSENT, no_options },
	{ "sandbox", NULL, "local", "Local, isolated", WORKING, settings_sandbox_options },
	{ "sandbox", NULL, "docker", "Docker", ABSENT, no_options },
	{ "sandbox", NULL, "kubernetes", "Kubernetes", ABSENT, no_options },
	{ "sandbox", NULL, "remote", "Self-hosted workers", ABSENT, no_options },
	{ 0 },
};

static void write_adapter(GString *out, const char *id, const char *label, bool available,
			  const struct field *options)
{
	emit_object(out, NULL);
	emit_text(out, "id", id);
	emit_text(out, "label", label);
	emit_text(out, "version", "1");
	emit_text(out, "status", available ? "available" : "unavailable");
	emit_text(out, "restart_policy", "none");
	schema_write(out, "options_schema", options);
	emit_object_end(out);
}

static void write_section(GString *out, const char *section, const char *part)
{
	bool broken = !strcmp(section, "sandbox") && *stack.state->sandbox_problem;

	emit_array(out, part ?: section);
	for (const struct adapter *adapter = adapters; adapter->id; adapter++) {
		if (!strcmp(adapter->section, section) && !g_strcmp0(adapter->part, part))
			write_adapter(out, adapter->id, adapter->label,
				      adapter->standing == WORKING && !broken, adapter->options);
	}
	emit_array_end(out);
}

void settings_write_adapters(GString *out)
{
	emit_object(out, "adapters");
	emit_array(out, "model");
	for (const struct vendor *vendor = vendors; vendor->name; vendor++)
		write_adapter(out, vendor->name, vendor->label, true, settings_model_options);
	emit_array_end(out);
	write_section(out, "loop_engine", NULL);
	emit_object(out, "storage");
	write_section(out, "storage", "metadata");
	write_section(out, "storage", "artifacts");
	emit_object_end(out);
	write_section(out, "memory", NULL);
	write_section(out, "sandbox", NULL);
	emit_object_end(out);
}

static void write_issue(GString *out, const struct error *issue)
{
	emit_object(out, NULL);
	emit_text(out, "path", issue->field);
	emit_text(out, "code", issue->rule ?: "invalid_value");
	emit_text(out, "message", issue->message);
	emit_object_end(out);
}

static bool check_adapters(json_object *document, const char *section, struct error *err)
{
	for (const struct adapter *adapter = adapters; adapter->id; adapter++) {
		json_object *chosen = json_get(document, section);
		g_autofree char *path = g_strconcat(section, ".", adapter->part ?: "",
						    adapter->part ? "." : "", "provider", NULL);

		if (adapter->standing == ABSENT && !strcmp(adapter->section, section) &&
		    json_text_is(adapter->part ? json_get(chosen, adapter->part) : chosen,
				 "provider", adapter->id))
			return fail_rule(err, path, "adapter_unavailable",
					 "cannot be %s in this release.", adapter->id);
	}
	return true;
}

static bool is_same_server(json_object *model, json_object *stored)
{
	const char *url = json_get_text(model, "base_url");

	return !g_strcmp0(url, json_get_text(stored, "base_url")) &&
	       (url || vendor_find(json_get_text(model, "vendor")) ==
			       vendor_find(json_get_text(stored, "vendor")));
}

static bool check_model(struct db *db, json_object *model, struct error *err)
{
	const char *name = json_get_text(json_get(model, "options"), "model");
	auto_connection struct connection connection = { 0 };
	auto_settings struct settings stored = { 0 };
	g_autofree char *key = NULL;
	bool is_preset = false;

	if (!settings_load(db, &stored, err) || !settings_model_key(db, model, &key, err) ||
	    (name && !preset_exists(db, PROJECT_DEFAULT, name, &is_preset, err)))
		return false;
	/* Otherwise anyone who may edit the settings could have the key sent to themselves. */
	if (key && json_text_is(model, "api_key", SECRET_MASK) &&
	    !is_same_server(model, json_get(stored.document, "model")))
		return fail_rule(err, "model.api_key", "secret_not_configured",
				 "has to be entered again for another server.");
	/* A preset brings its own provider. */
	if (!settings_connect(model, key, &connection, err))
		return is_preset && !g_strcmp0(err->rule, "required");
	if (!name && !connection.vendor->default_model)
		return fail_rule(err, "model.options.model", "required", "is required for %s.",
				 connection.vendor->name);
	return true;
}

/* Each section is checked by itself, so that one's fault does not hide another's. */
static bool check_section(struct db *db, json_object *document, const struct field *section,
			  struct error *err)
{
	auto_json json_object *alone = json_object_new_object();
	json_object *value = json_get(document, section->name);

	json_set(alone, section->name, value);
	return check_adapters(document, section->name, err) &&
	       field_decode((const struct field[]){ *section, { 0 } }, alone, NULL, err) &&
	       (strcmp(section->name, "model") != 0 || check_model(db, value, err)) &&
	       (strcmp(section->name, "storage") != 0 ||
		storage_check_choice(db, json_get(value, "artifacts"), err));
}

bool settings_check_section(struct db *db, json_object *document, const char *name, GString *issues,
			    struct error *err)
{
	if (check_section(db, document, field_find(settings_fields, name), err))
		return true;
	if (err->kind != ERR_INVALID)
		return false;
	write_issue(issues, err);
	return true;
}

bool settings_check(struct db *db, json_object *document, GString *issues, struct error *err)
{
	json_object_object_foreach(document, key, unused) {
		if (field_find(settings_fields, key))
			continue;
		error_set_field(err, key, "is not a known field.");
		err->rule = "unrecognized_keys";
		write_issue(issues, err);
		break;
	}
	for (const struct field *section = settings_fields; section->name; section++) {
		if (!settings_check_section(db, document, section->name, issues, err))
			return false;
	}
	return true;
}
