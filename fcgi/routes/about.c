/* What this server is, and where it keeps things. */
#include "base/emit.h"
#include "core/agent.h"
#include "core/backend.h"
#include "core/skill.h"
#include "core/stack.h"
#include "core/target.h"
#include "fcgi/probe.h"
#include "fcgi/route.h"

static bool handle_root(struct request *req, struct error *err)
{
	emit_object(req->reply, NULL);
	emit_text(req->reply, "status", "ok");
	emit_text(req->reply, "name", PACKAGE_NAME);
	emit_text(req->reply, "version", PACKAGE_VERSION);
	emit_object_end(req->reply);
	return true;
}

/* `targets` is the default model and then its fallbacks. */
static void write_models(GString *out, const GArray *targets)
{
	const struct target *first = &g_array_index(targets, struct target, 0);

	emit_object(out, "model");
	emit_text(out, "name", first->problem ? NULL : first->model);
	emit_text(out, "provider", first->problem ? NULL : first->connection.name);
	emit_text(out, "problem", first->problem);
	emit_object_end(out);
	emit_array(out, "models");
	for (const struct target *target = first; target < first + targets->len; target++) {
		if (target->problem)
			continue;
		emit_object(out, NULL);
		emit_text(out, "name", target->model);
		emit_text(out, "provider", target->connection.name);
		emit_text(out, "api_key_state",
			  target->connection.api_key ? "configured" : "not_set");
		emit_bool(out, "is_default", target == first);
		emit_object_end(out);
	}
	emit_array_end(out);
}

static bool handle_runtime(struct request *req, struct error *err)
{
	static const char size_sql[] =
		"SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
	const char *sandbox_problem = stack.state->sandbox_problem;
	auto_settings struct settings settings = { 0 };
	g_autoptr(GArray) targets = NULL;
	int64_t agents, skills, database_bytes;
	GString *out = req->reply;

	if (!settings_load(req->db, &settings, err) ||
	    !targets_resolve(req->db, req->project, &settings, "default", &targets, err) ||
	    !agent_count(req->db, req->project, &agents, err) ||
	    !skill_count(req->db, req->project, &skills, err) ||
	    !query_integer(req->db, size_sql, NULL, &database_bytes, err))
		return false;
	emit_object(out, NULL);
	emit_text(out, "type", "runtime");
	emit_text(out, "status", "running");
	emit_text(out, "version", PACKAGE_VERSION);
	emit_time(out, "started_at", stack.state->started_at_ms);
	emit_int(out, "agents_loaded", agents);
	emit_int(out, "skills_loaded", skills);
	emit_bool(out, "auth_enabled", req->key_pk);
	write_models(out, targets);
	backend_write_registered(out, "sandbox_providers");
	emit_text(out, "sandbox_problem", *sandbox_problem ? sandbox_problem : NULL);
	emit_members(out, "{\"storage_providers\":[\"sqlite\"],\"memory_providers\":[\"sqlite\"]}");
	emit_int(out, "disk_free_bytes", probe_free_bytes());
	emit_int(out, "database_bytes", database_bytes);
	emit_object_end(out);
	return true;
}

static void write_path(GString *out, const char *key, const char *path)
{
	g_autofree char *text = g_utf8_make_valid(path, -1);

	emit_text(out, key, text);
}

static bool handle_workspace(struct request *req, struct error *err)
{
	const struct workspace_paths *paths = &stack.workspace.paths;
	g_autofree char *name = g_path_get_basename(paths->root);
	g_autofree char *config_directory = g_path_get_dirname(paths->config);
	g_autofree char *log_directory = g_path_get_dirname(paths->log);
	GString *out = req->reply;

	emit_object(out, NULL);
	emit_text(out, "type", "workspace");
	write_path(out, "name", name);
	write_path(out, "root", paths->root);
	write_path(out, "dataDir", paths->state);
	write_path(out, "databasePath", stack.workspace.database);
	write_path(out, "agentsDir", paths->agents);
	write_path(out, "skillsDir", paths->skills);
	write_path(out, "configPath", paths->config);
	write_path(out, "configDir", config_directory);
	write_path(out, "logFile", paths->log);
	write_path(out, "logsDir", log_directory);
	emit_object_end(out);
	return true;
}

const struct route about_routes[] = {
	{ "GET", "/", handle_root, ACCESS_READ, .reply = "Banner", .summary = "Name the server" },
	{ "GET", "/v1/x/runtime", handle_runtime, ACCESS_READ, .reply = "Runtime",
	  .summary = "Describe the running server" },
	{ "GET", "/v1/x/workspace", handle_workspace, ACCESS_READ, .reply = "Workspace",
	  .summary = "Say where the workspace keeps things" },
	{ 0 },
};
