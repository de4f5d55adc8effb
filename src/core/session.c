#include "core/session.h"

#include <string.h>

#include "base/clock.h"
#include "core/agent.h"
#include "core/answer.h"
#include "core/definition.h"
#include "core/environment.h"
#include "core/event.h"
#include "core/idempotency.h"
#include "core/input.h"
#include "core/preset.h"
#include "core/resource.h"
#include "core/session_budget.h"
#include "core/skill_choice.h"
#include "core/status.h"
#include "core/tool_call.h"

enum { PURGE_BATCH_ROWS = 500 };

static const struct field reference_fields[] = {
	{ MEMBER("id", FIELD_TEXT), .required = true },
	{ MEMBER("version", FIELD_INTEGER), .min = 1 },
	{ 0 },
};

const struct variant session_agent_variants[] = {
	{ "agent", .members = reference_fields },
	{ "agent_with_overrides", .members = definition_override_fields },
	{ 0 },
};

static const struct variant async_variants[] = {
	{ .type = "disabled" },
	{ "enabled", .unsupported = "tools are called by the model, one step at a time" },
	{ 0 },
};

#define VAULTS_FIELD MEMBER("vault_ids", FIELD_ARRAY), .unsupported = "this release has no vaults"

const struct field session_create_fields[] = {
	{ FIELD(session_input, agent), .types = FIELD_TEXT | FIELD_OBJECT, .required = true,
	  .variants = session_agent_variants,
	  .doc = "An agent's id, for its latest version, or a reference." },
	{ FIELD(session_input, environment_id), .doc = "Defaults to " ENVIRONMENT_DEFAULT_ID "." },
	{ FIELD(session_input, title), .max = SESSION_TITLE_MAX_CHARACTERS },
	{ FIELD(session_input, metadata), METADATA_FIELD },
	{ FIELD(session_input, initial_events), .types = FIELD_ARRAY, .max = 50,
	  .items = &input_initial_event, .doc = "Messages that start the first turn." },
	{ MEMBER("async_tools", FIELD_OBJECT), .variants = async_variants },
	{ FIELD(session_input, resources), .types = FIELD_ARRAY, .max = 1000,
	  .items = &resource_item, .doc = "What to mount in its sandbox." },
	{ FIELD(session_input, budget), .types = FIELD_OBJECT,
	  .variants = session_budget_variants },
	{ VAULTS_FIELD },
	{ 0 },
};

const struct field session_update_fields[] = {
	{ MEMBER("title", FIELD_TEXT), .max = SESSION_TITLE_MAX_CHARACTERS },
	{ .name = "metadata", METADATA_FIELD },
	{ MEMBER("agent", FIELD_OBJECT), .members = definition_session_update_fields },
	{ MEMBER("budget", FIELD_OBJECT), .variants = session_budget_variants },
	{ VAULTS_FIELD },
	{ 0 },
};

enum {
	PK,
	ID,
	AGENT,
	ENVIRONMENT_ID,
	TITLE,
	METADATA,
	STATUS,
	CREATED_AT,
	UPDATED_AT,
	ARCHIVED_AT,
	BUDGET_CENTS,
	RESOURCES,
	FORKED_FROM,
	USAGE
};

#define SELECT_SESSION(index)                                                                      \
	"SELECT s.pk, s.id, ifnull(s.agent_override, v.snapshot), e.id, s.title, s.metadata,"      \
	" s.status, s.created_at, s.updated_at, s.archived_at, s.budget_cents, s.resources,"       \
	" s.forked_from, " SESSION_USAGE " FROM session s " index                                  \
	" CROSS JOIN agent_version v ON v.pk = s.agent_version_pk"                                 \
	" LEFT JOIN environment e ON e.pk = s.environment_pk"

#define FILTER_SESSIONS                                                                            \
	" WHERE s.project_id = :scope AND s.deleted_at IS NULL"                                    \
	" AND (s.archived_at IS NULL OR :include_archived) AND s.created_at BETWEEN :from AND :to" \
	" AND (:statuses IS NULL OR s.status IN (SELECT value FROM json_each(:statuses)))"

static void write_row(GString *out, sqlite3_stmt *row)
{
	struct usage usage = usage_from_row(row, USAGE);
	int64_t end_ms = column_int(row, ARCHIVED_AT) ?: clock_wall_ms();

	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "session");
	emit_text(out, "title", column_text(row, TITLE));
	emit_text(out, "status", column_text(row, STATUS));
	emit_json(out, "agent", column_text(row, AGENT));
	emit_text(out, "environment_id", column_text(row, ENVIRONMENT_ID));
	emit_json(out, "metadata", column_text(row, METADATA));
	usage_write(out, &usage);
	usage_write_stats(out, &usage, end_ms - column_int(row, CREATED_AT));
	emit_json(out, "resources", column_text(row, RESOURCES));
	if (column_text(row, FORKED_FROM))
		emit_json(out, "forked_from", column_text(row, FORKED_FROM));
	emit_members(out, "{\"vault_ids\":[],\"outcome_evaluations\":[],"
			  "\"async_tools\":{\"type\":\"disabled\"}}");
	session_budget_write(out, column_int(row, BUDGET_CENTS));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_time(out, "archived_at", column_int(row, ARCHIVED_AT));
	emit_object_end(out);
}

static const char locate_sql[] = "SELECT pk FROM session WHERE id = ?2 AND project_id = ?1";

const struct listing session_listing = {
	LISTING_SQL(SELECT_SESSION("") FILTER_SESSIONS, "s.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

const struct listing session_by_agent_listing = {
	LISTING_SQL(SELECT_SESSION("INDEXED BY session_by_agent") FILTER_SESSIONS
		    " AND s.agent_pk = (SELECT pk FROM agent"
		    " WHERE project_id = :scope AND id = :agent_id)"
		    " AND v.version = ifnull(:agent_version, v.version)",
		    "s.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

const struct listing session_by_store_listing = {
	LISTING_SQL(SELECT_SESSION("NOT INDEXED") FILTER_SESSIONS
		    " AND s.pk IN (SELECT session_pk FROM resource WHERE memory_store_pk ="
		    " (SELECT pk FROM memory_store WHERE id = :memory_store_id))"
		    " AND (:agent_id IS NULL OR s.agent_pk = (SELECT pk FROM agent"
		    " WHERE project_id = :scope AND id = :agent_id))"
		    " AND v.version = ifnull(:agent_version, v.version)",
		    "s.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

static sqlite3_stmt *find(struct db *db, int64_t pk, struct error *err)
{
	static const char sql[] = SELECT_SESSION("") " WHERE s.pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(pk), err);

	return query_find(stmt, "session", "of this request", err) ? g_steal_pointer(&stmt) : NULL;
}

bool session_write(struct db *db, int64_t pk, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, pk, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

static bool resolve_agent(struct db *db, int64_t project, json_object *reference, struct agent *out,
			  struct error *err)
{
	const char *id = json_get_text(reference, "id") ?: json_object_get_string(reference);

	if (!g_str_has_prefix(id, "agent_")) {
		error_set_field(err, "agent",
				"must be an agent's id, such as agent_assistant, and "
				"not its name. GET /v1/agents lists the ids.");
		err->code = "invalid_agent_ref";
		return false;
	}
	if (!agent_load(db, project, id, json_get_int(reference, "version"), out, err))
		return false;
	if (out->archived)
		return fail(err, ERR_INVALID, "The agent %s is archived and takes no new sessions.",
			    id);
	return true;
}

static bool override_agent(const char *snapshot, json_object *patch, GString *out,
			   struct error *err)
{
	auto_json json_object *base = json_parse_stored(snapshot);

	if (definition_write(out, json_get_text(base, "id"), json_get_int(base, "version"), base,
			     patch, err) &&
	    skill_choice_check_tools(out->str, err))
		return true;
	error_nest_field(err, "agent");
	return false;
}

bool session_create(struct db *db, int64_t project, const struct session_input *input,
		    struct thread *out, struct error *err)
{
	static const char sql[] =
		"INSERT INTO session (project_id, id, agent_pk, agent_version_pk,"
		" agent_override, environment_pk, title, metadata, created_at,"
		" updated_at) VALUES (?1, ?2, ?3, ?4, nullif(?5, ''), ?6, ?7, ?8, ?9, ?9)";
	g_autoptr(GString) override = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);
	auto_agent struct agent agent = { 0 };
	struct id id = id_generate("sesn");
	int64_t environment_pk, now_ms = clock_wall_ms();

	if (!resolve_agent(db, project, input->agent, &agent, err) ||
	    !environment_find_active(db, project, input->environment_id ?: ENVIRONMENT_DEFAULT_ID,
				     &environment_pk, err) ||
	    !metadata_merge(NULL, input->metadata, metadata, err))
		return false;
	if (json_text_is(input->agent, "type", "agent_with_overrides") &&
	    (!preset_check_choice(db, project, json_get(input->agent, "model"), err) ||
	     !override_agent(agent.snapshot, input->agent, override, err)))
		return false;
	if (!query_run(db, sql,
		       ARGS(project, id.text, agent.pk, agent.version_pk, override->str,
			    environment_pk, input->title, metadata->str, now_ms),
		       err) ||
	    !thread_create_primary(db, db_inserted_pk(db), agent.name, now_ms, err) ||
	    !thread_open(db, db_inserted_pk(db), out, err) ||
	    !thread_log_change(out, status_names[STATUS_IDLE], err))
		return false;
	out->api_key_pk = input->api_key_pk;
	if ((input->budget && !session_budget_attach(out, input->budget, err)) ||
	    (!input->inherits_skills &&
	     !skill_choice_pin_session(db, &agent, override->len ? override->str : agent.snapshot,
				       out->session_pk, err)) ||
	    !resource_add_all(out, input->resources, err))
		return false;
	return !input->initial_events ||
	       input_accept(out, input->initial_events, "initial_events", NULL, err);
}

/* A turn that waits for an answer counts as idle; one that an interrupt is ending does not. */
static bool check_idle(const struct thread *primary, struct run *turn, const char *action,
		       struct error *err)
{
	if (!run_find_turn(primary, turn, err))
		return false;
	if (turn->pk && turn->state != RUN_WAITING)
		return fail_code(
			err, ERR_INVALID, "session_running",
			"A running session cannot be %s. Stop it, or wait until it is idle.",
			action);
	return true;
}

bool session_update(struct thread *primary, json_object *patch, struct error *err)
{
	static const char sql[] = "UPDATE session SET title = ?2, metadata = ?3, updated_at = ?5,"
				  " agent_override = ifnull(?4, agent_override) WHERE pk = ?1";
	auto_event struct event event = event_new("session.updated", NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);
	g_autoptr(GString) agent = g_string_new(NULL);
	auto_stmt sqlite3_stmt *row = find(primary->db, primary->session_pk, err);
	json_object *agent_patch = json_get(patch, "agent");
	size_t empty_length = event.json->len;
	struct run turn;

	if (primary->status == STATUS_TERMINATED)
		return fail_code(err, ERR_CONFLICT, "session_archived",
				 "An archived session cannot change.");
	if (!row ||
	    !metadata_merge(column_text(row, METADATA), json_get(patch, "metadata"), metadata, err))
		return false;
	if (agent_patch && (!check_idle(primary, &turn, "given other tools", err) ||
			    !override_agent(column_text(row, AGENT), agent_patch, agent, err)))
		return false;

	g_autofree char *title = g_strdup(json_has(patch, "title") ? json_get_text(patch, "title")
								   : column_text(row, TITLE));
	bool agent_changed = agent_patch && strcmp(agent->str, column_text(row, AGENT)) != 0;

	if (g_strcmp0(title, column_text(row, TITLE)) != 0)
		emit_text(event.json, "title", title);
	if (strcmp(metadata->str, column_text(row, METADATA)) != 0)
		emit_json(event.json, "metadata", metadata->str);
	if (agent_changed)
		emit_json(event.json, "agent", agent->str);
	if (json_has(patch, "budget") &&
	    !session_budget_change(primary, json_get(patch, "budget"), err))
		return false;
	if (primary->budget_cents != column_int(row, BUDGET_CENTS))
		session_budget_write(event.json, primary->budget_cents);
	if (event.json->len == empty_length)
		return true;

	bool affects_turn = agent_changed && turn.pk;
	auto_json json_object *before =
		affects_turn ? json_parse_stored(column_text(row, AGENT)) : NULL;
	auto_json json_object *after = affects_turn ? json_parse_stored(agent->str) : NULL;

	query_release(&row);
	return query_run(primary->db, sql,
			 ARGS(primary->session_pk, title, metadata->str,
			      agent_changed ? agent->str : NULL, primary->now_ms),
			 err) &&
	       event_append(primary, &event, err) && thread_log_change(primary, NULL, err) &&
	       (!affects_turn || answer_review(primary, &turn, json_get(before, "tools"),
					       json_get(after, "tools"), err));
}

/* Gives up the turn that waits for an answer, if there is one. */
static bool end_work(struct thread *primary, const char *action, struct error *err)
{
	g_autoptr(GPtrArray) calls = NULL;
	struct run turn;

	if (!check_idle(primary, &turn, action, err) || !tool_call_list_open(primary, &calls, err))
		return false;
	for (unsigned i = 0; i < calls->len; i++) {
		if (!tool_call_fail(primary, calls->pdata[i], "The session ended first.", err))
			return false;
	}
	return !turn.pk || run_save(primary, &turn, RUN_CANCELLED, err);
}

bool session_archive(struct thread *primary, struct error *err)
{
	static const char sessions[] = "UPDATE session SET archived_at = ?2 WHERE pk = ?1";
	static const char threads[] = "UPDATE thread SET archived_at = ?2 WHERE session_pk = ?1";

	if (primary->status == STATUS_TERMINATED)
		return true;
	return end_work(primary, "archived", err) &&
	       query_run(primary->db, sessions, ARGS(primary->session_pk, primary->now_ms), err) &&
	       query_run(primary->db, threads, ARGS(primary->session_pk, primary->now_ms), err) &&
	       status_terminate(primary, err) && run_create(primary, RUN_STOP_SANDBOX, NULL, err);
}

bool session_delete(struct thread *primary, struct error *err)
{
	static const char sql[] =
		"UPDATE session SET deleted_at = ?2, title = NULL, metadata = '{}',"
		" resources = '[]', agent_override = NULL, environment_pk = NULL WHERE pk = ?1";

	return end_work(primary, "deleted", err) &&
	       query_run(primary->db, sql, ARGS(primary->session_pk, primary->now_ms), err) &&
	       idempotency_forget_session(primary->db, primary->session_pk, err) &&
	       event_append_bare(primary, "session.deleted", NULL, err) &&
	       thread_log_change(primary, "deleted", err) &&
	       run_create(primary, RUN_PURGE_SESSION, NULL, err);
}

bool session_purge_some(struct thread *primary, bool *done, struct error *err)
{
#define PURGE(table, condition)                                                                    \
	"DELETE FROM " table " WHERE pk IN (SELECT pk FROM " table " WHERE " condition " LIMIT ?2)"
#define OF_SESSION "thread_pk IN (SELECT pk FROM thread WHERE session_pk = ?1)"
	static const char *const purges[] = {
		/* Open streams still have to be told, and so has the search index. */
		PURGE("event", "session_pk = ?1 AND type != 'session.deleted'"),
		PURGE("transcript", OF_SESSION),
		PURGE("thinking", "session_pk = ?1"),
		PURGE("resource", "session_pk = ?1"),
		PURGE("file", "session_pk = ?1"),
		PURGE("tool_call", OF_SESSION),
		PURGE("context", OF_SESSION),
		PURGE("snapshot_entry", "session_pk = ?1"),
		PURGE("snapshot", "session_pk = ?1"),
		/* What other sessions still need of them is then moved out. */
		"UPDATE snapshot_pack SET session_pk = NULL WHERE pk IN"
		" (SELECT pk FROM snapshot_pack WHERE session_pk = ?1 LIMIT ?2)",
	};
	int64_t erased = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(purges) && !erased; i++) {
		if (!query_run(primary->db, purges[i], ARGS(primary->session_pk, PURGE_BATCH_ROWS),
			       err) ||
		    !query_integer(primary->db, "SELECT changes()", NULL, &erased, err))
			return false;
	}
	*done = !erased;
	return true;
}
