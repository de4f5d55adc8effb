#include "core/agent.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "core/definition.h"
#include "core/preset.h"
#include "core/skill_choice.h"

enum {
	KEY,
	ID,
	SNAPSHOT,
	METADATA,
	CREATED_AT,
	UPDATED_AT,
	ARCHIVED_AT,
	VERSION_PK,
	VERSION,
	NAME,
	SEED_VERSION
};

#define SELECT_AGENT(key)                                                                          \
	"SELECT " key ", a.id, v.snapshot, v.metadata, a.created_at, v.created_at, a.archived_at," \
	" v.pk, v.version, v.name, a.seed_version"                                                 \
	" FROM agent a JOIN agent_version v ON v.agent_pk = a.pk"

static void write_row(GString *out, sqlite3_stmt *row)
{
	int64_t archived_at = column_int(row, ARCHIVED_AT);

	emit_object(out, NULL);
	emit_members(out, column_text(row, SNAPSHOT));
	emit_json(out, "metadata", column_text(row, METADATA));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_time(out, "archived_at", archived_at);
	emit_object_end(out);
}

const struct listing agent_listing = {
	LISTING_SQL(SELECT_AGENT("a.pk") " AND v.version = a.version"
					 " WHERE a.project_id = :scope"
					 " AND (a.archived_at IS NULL OR :include_archived)"
					 " AND a.created_at BETWEEN :from AND :to",
		    "a.pk"),
	.locate = "SELECT pk FROM agent WHERE project_id = ?1 AND id = ?2",
	.write_row = write_row,
};

const struct listing agent_version_listing = {
	LISTING_SQL(SELECT_AGENT("v.version") " WHERE a.pk = :scope", "v.version"),
	.write_row = write_row,
};

/* A statement that stands on the version's row, or NULL. */
static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, int64_t version,
			  struct error *err)
{
	static const char sql[] = SELECT_AGENT("a.pk") " AND v.version = iif(?3, ?3, a.version)"
						       " WHERE a.project_id = ?1 AND a.id = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, id, version), err);

	if (query_find(stmt, "agent", id, err))
		return g_steal_pointer(&stmt);
	if (version && err->kind == ERR_NOT_FOUND)
		error_set(err, ERR_NOT_FOUND, NULL,
			  "No agent has the id %s and version %" PRId64 ".", id, version);
	return NULL;
}

bool agent_load(struct db *db, int64_t project, const char *id, int64_t version, struct agent *out,
		struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, version, err);

	if (!row)
		return false;
	*out = (struct agent){
		.pk = column_int(row, KEY),
		.project = project,
		.version_pk = column_int(row, VERSION_PK),
		.version = column_int(row, VERSION),
		.seed_version = column_int(row, SEED_VERSION),
		.archived = column_int(row, ARCHIVED_AT),
		.id = g_strdup(id),
		.name = g_strdup(column_text(row, NAME)),
		.snapshot = g_strdup(column_text(row, SNAPSHOT)),
		.metadata = g_strdup(column_text(row, METADATA)),
	};
	return true;
}

void agent_clear(struct agent *agent)
{
	g_free(agent->id);
	g_free(agent->name);
	g_free(agent->snapshot);
	g_free(agent->metadata);
	*agent = (struct agent){ 0 };
}

bool agent_write(struct db *db, int64_t project, const char *id, int64_t version, GString *out,
		 struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, version, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

bool agent_count(struct db *db, int64_t project, int64_t *out, struct error *err)
{
	static const char sql[] =
		"SELECT count(*) FROM agent WHERE project_id = ?1 AND archived_at IS NULL";

	return query_integer(db, sql, ARGS(project), out, err);
}

/* A change to an agent: `patch` laid over a snapshot and its labels, or over nothing. */
struct change {
	json_object *base;
	const char *base_metadata;
	json_object *patch;
};

static bool write_version(const struct agent *agent, int64_t version, const struct change *change,
			  GString *snapshot, GString *metadata, struct error *err)
{
	return definition_write(snapshot, agent->id, version, change->base, change->patch, err) &&
	       metadata_merge(change->base_metadata, json_get(change->patch, "metadata"), metadata,
			      err);
}

static bool changes_nothing(const struct agent *agent, const struct change *change, bool *out,
			    struct error *err)
{
	g_autoptr(GString) snapshot = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);

	if (!write_version(agent, agent->version, change, snapshot, metadata, err))
		return false;
	*out = !strcmp(snapshot->str, agent->snapshot) && !strcmp(metadata->str, agent->metadata);
	return true;
}

static bool add_version(struct db *db, const struct agent *agent, const struct change *change,
			int64_t now_ms, struct error *err)
{
	static const char insert[] =
		"INSERT INTO agent_version (agent_pk, version, name, snapshot, metadata, created_at)"
		" VALUES (?1, ?2, ?3 ->> 'name', ?3, ?4, ?5)";
	static const char advance[] = "UPDATE agent SET version = ?2 WHERE pk = ?1";
	g_autoptr(GString) snapshot = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);
	int64_t version = agent->version + 1;

	return preset_check_choice(db, agent->project,
				   json_pick(change->base, change->patch, "model"), err) &&
	       write_version(agent, version, change, snapshot, metadata, err) &&
	       skill_choice_pin_agent(db, agent, snapshot->str, err) &&
	       query_run(db, insert, ARGS(agent->pk, version, snapshot->str, metadata->str, now_ms),
			 err) &&
	       query_run(db, advance, ARGS(agent->pk, version), err);
}

static bool apply(struct db *db, const struct agent *agent, const struct change *change,
		  struct error *err)
{
	bool same;

	if (agent->archived)
		return fail(err, ERR_INVALID, "The agent %s is archived and cannot change.",
			    agent->id);
	if (!changes_nothing(agent, change, &same, err))
		return false;
	return same || add_version(db, agent, change, clock_wall_ms(), err);
}

bool agent_create(struct db *db, int64_t project, const char *id, json_object *definition,
		  struct error *err)
{
	static const char sql[] =
		"INSERT INTO agent (project_id, id, version, created_at) VALUES (?1, ?2, 0, ?3)";
	int64_t now_ms = clock_wall_ms();

	if (!query_run(db, sql, ARGS(project, id, now_ms), err))
		return false;

	auto_agent struct agent unborn = { .pk = db_inserted_pk(db),
					   .project = project,
					   .id = g_strdup(id) };

	return add_version(db, &unborn, &(struct change){ .patch = definition }, now_ms, err);
}

bool agent_check(struct db *db, const struct agent *agent, json_object *definition,
		 GString *snapshot, struct error *err)
{
	g_autoptr(GString) metadata = g_string_new(NULL);

	return preset_check_choice(db, agent->project, json_get(definition, "model"), err) &&
	       write_version(agent, 1, &(struct change){ .patch = definition }, snapshot, metadata,
			     err) &&
	       skill_choice_check(db, agent, snapshot->str, err);
}

bool agent_update(struct db *db, const struct agent *agent, json_object *patch, struct error *err)
{
	auto_json json_object *base = json_parse_stored(agent->snapshot);
	int64_t expected = json_get_int(patch, "version");

	if (expected && expected != agent->version)
		return fail(err, ERR_CONFLICT,
			    "The agent is at version %" PRId64 ", not %" PRId64
			    ". Read it again, then repeat the update.",
			    agent->version, expected);
	return apply(db, agent, &(struct change){ base, agent->metadata, patch }, err);
}

bool agent_replace(struct db *db, const struct agent *agent, json_object *definition,
		   struct error *err)
{
	return apply(db, agent, &(struct change){ .patch = definition }, err);
}

bool agent_matches(const struct agent *agent, json_object *definition, bool *out, struct error *err)
{
	return changes_nothing(agent, &(struct change){ .patch = definition }, out, err);
}

bool agent_archive(struct db *db, const struct agent *agent, struct error *err)
{
	static const char sql[] =
		"UPDATE agent SET archived_at = ?2 WHERE pk = ?1 AND archived_at IS NULL";

	return query_run(db, sql, ARGS(agent->pk, clock_wall_ms()), err);
}

bool agent_mark_seeded(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] =
		"UPDATE agent SET seed_version = version WHERE project_id = ?1 AND id = ?2";

	return query_run(db, sql, ARGS(project, id), err);
}
