#include "core/skill_choice.h"

#include <string.h>

#include "core/skill_version.h"
#include "core/toolset.h"

/* Where resolved versions are recorded: `sql` takes the owner's key and a version's. */
struct pins {
	const char *sql;
	int64_t owner_pk;
	bool takes_latest;
};

static bool may_have_skills(const char *snapshot)
{
	return strstr(snapshot, "\"skills\":[{");
}

static bool can_use(json_object *tools, const char *name)
{
	enum policy policy = toolset_builtin_policy(tools, name);

	return policy != POLICY_DISABLED && policy != POLICY_NEVER;
}

static bool check_tools(json_object *definition, struct error *err)
{
	json_object *tools = json_get(definition, "tools");

	return !json_count(json_get(definition, "skills")) || can_use(tools, "read") ||
	       can_use(tools, "bash") ||
	       fail_field(err, "tools", "must allow read or bash, since the agent has skills.");
}

bool skill_choice_check_tools(const char *snapshot, struct error *err)
{
	auto_json json_object *definition =
		may_have_skills(snapshot) ? json_parse_stored(snapshot) : NULL;

	return check_tools(definition, err);
}

/* A deleted version is only for the agents that had it before. */
static bool resolve(struct db *db, const struct agent *agent, json_object *choice,
		    const char *field, struct skill_version *out, struct error *err)
{
	static const char sql[] =
		"SELECT 1 FROM agent_skill WHERE agent_pk = ?1 AND version_pk = ?2";
	const char *skill_id = json_get_text(choice, "skill_id");
	const char *id = json_get_text(choice, "version");
	bool is_pinned = false;

	if (!json_text_is(choice, "type", "custom"))
		return fail_field(
			err, field,
			"names Anthropic's skill %s, which this server does not have. Upload "
			"a skill of your own, and name it with the type custom.",
			skill_id);
	if (skill_version_find(db, agent->project, skill_id, id, out, err)) {
		if (out->is_deleted &&
		    !query_exists(db, sql, ARGS(agent->pk, out->pk), &is_pinned, err))
			return false;
		if (!out->is_deleted || is_pinned)
			return true;
	} else if (err->kind != ERR_NOT_FOUND) {
		return false;
	}
	if (g_str_equal(id, "latest"))
		return fail_field(err, field, "names the skill %s, which does not exist.",
				  skill_id);
	return fail_field(err, field, "names the version %s of the skill %s, which does not exist.",
			  id, skill_id);
}

static bool resolve_all(struct db *db, const struct agent *agent, const char *snapshot,
			const struct pins *pins, struct error *err)
{
	if (!may_have_skills(snapshot))
		return true;

	auto_json json_object *definition = json_parse_stored(snapshot);
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	json_each(choice, json_get(definition, "skills")) {
		g_autofree char *field = g_strdup_printf("skills.%zu", choice_index);
		struct skill_version version;

		if (!resolve(db, agent, choice, field, &version, err))
			return false;
		if (!g_hash_table_add(names, g_strdup(version.name)))
			return fail_field(err, field, "is a second skill with the name %s.",
					  version.name);
		if (pins && (pins->takes_latest || !json_text_is(choice, "version", "latest")) &&
		    !query_run(db, pins->sql, ARGS(pins->owner_pk, version.pk), err))
			return false;
	}
	return check_tools(definition, err);
}

bool skill_choice_check(struct db *db, const struct agent *agent, const char *snapshot,
			struct error *err)
{
	return resolve_all(db, agent, snapshot, NULL, err);
}

bool skill_choice_pin_agent(struct db *db, const struct agent *agent, const char *snapshot,
			    struct error *err)
{
	static const char sql[] =
		"INSERT OR IGNORE INTO agent_skill (agent_pk, version_pk) VALUES (?1, ?2)";

	return resolve_all(db, agent, snapshot, &(struct pins){ sql, agent->pk, false }, err);
}

bool skill_choice_pin_session(struct db *db, const struct agent *agent, const char *snapshot,
			      int64_t session_pk, struct error *err)
{
	static const char sql[] =
		"INSERT INTO session_skill (session_pk, version_pk) VALUES (?1, ?2)";

	if (resolve_all(db, agent, snapshot, &(struct pins){ sql, session_pk, true }, err))
		return true;
	error_nest_field(err, "agent");
	return false;
}

sqlite3_stmt *skill_choice_scan(struct db *db, int64_t session_pk, struct error *err)
{
	static const char sql[] =
		"SELECT v.pk, v.blob_pk, s.name, v.description, s.disabled_at FROM session_skill p"
		" JOIN skill_version v ON v.pk = p.version_pk JOIN skill s ON s.pk = v.skill_pk"
		" WHERE p.session_pk = ?1 ORDER BY p.version_pk";

	return query_start(db, sql, ARGS(session_pk), err);
}
