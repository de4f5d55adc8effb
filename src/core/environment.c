#include "core/environment.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "base/log.h"
#include "core/environment_config.h"
#include "core/metadata.h"
#include "core/worker_key.h"

/* clang-format off */
#define NAME_FIELD MEMBER("name", FIELD_TEXT), .min = 1, .max = 256
#define OPTIONAL_FIELDS \
	{ MEMBER("description", FIELD_TEXT), .max = 2048 }, \
	{ MEMBER("config", FIELD_OBJECT), .members = environment_config_fields }, \
	{ MEMBER("scope", FIELD_TEXT), CHOICES("organization") }, \
	{ .name = "metadata", METADATA_FIELD }
/* clang-format on */

const struct field environment_create_fields[] = {
	{ NAME_FIELD, .required = true },
	OPTIONAL_FIELDS,
	{ 0 },
};

const struct field environment_update_fields[] = { { NAME_FIELD }, OPTIONAL_FIELDS, { 0 } };

enum {
	PK,
	ID,
	NAME,
	DESCRIPTION,
	CONFIG,
	METADATA,
	CREATED_AT,
	UPDATED_AT,
	ARCHIVED_AT,
	DEFAULT_BACKEND,
};

#define SELECT_ENVIRONMENT                                                                         \
	"SELECT pk, id, name, description, config, metadata, created_at, updated_at, archived_at," \
	" (SELECT document ->> '$.sandbox.provider' FROM settings) FROM environment"

static const struct backend *backend_in_effect(sqlite3_stmt *row, json_object *config)
{
	return environment_config_backend(config)
		       ?: backend_find(column_text(row, DEFAULT_BACKEND));
}

static void write_backend(GString *out, sqlite3_stmt *row)
{
	auto_json json_object *config = json_parse_stored(column_text(row, CONFIG));
	const struct backend *named = environment_config_backend(config);
	const struct backend *backend = backend_in_effect(row, config);
	g_autofree char *unenforced = environment_config_warning(config, backend);

	emit_text(out, "hosting_type", named ? named->name : "cloud");
	emit_text(out, "sandbox_provider", named ? named->name : NULL);
	emit_text(out, "effective_sandbox_provider", backend->name);
	emit_array(out, "warnings");
	if (!backend_is_registered(backend)) {
		g_autofree char *absence = backend_describe_absence(backend);

		emit_text(out, NULL, absence);
	}
	if (unenforced)
		emit_text(out, NULL, unenforced);
	emit_array_end(out);
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "environment");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "description", column_text(row, DESCRIPTION));
	emit_json(out, "config", column_text(row, CONFIG));
	write_backend(out, row);
	emit_json(out, "metadata", column_text(row, METADATA));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_time(out, "archived_at", column_int(row, ARCHIVED_AT));
	emit_object_end(out);
}

const struct listing environment_listing = {
	LISTING_SQL(SELECT_ENVIRONMENT " WHERE project_id = :scope"
				       " AND (archived_at IS NULL OR :include_archived)",
		    "pk"),
	.locate = "SELECT pk FROM environment WHERE project_id = ?1 AND id = ?2",
	.write_row = write_row,
};

/* A statement that stands on the environment's row, or NULL. */
static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = SELECT_ENVIRONMENT " WHERE project_id = ?1 AND id = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, id), err);

	if (query_find(stmt, "environment", id, err))
		return g_steal_pointer(&stmt);
	if (err->kind == ERR_NOT_FOUND)
		err->code = "environment_not_found";
	return NULL;
}

static sqlite3_stmt *find_active(struct db *db, int64_t project, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row || !column_int(row, ARCHIVED_AT))
		return g_steal_pointer(&row);
	error_set(err, ERR_INVALID, "environment_archived", "The environment %s is archived.", id);
	return NULL;
}

bool environment_write(struct db *db, int64_t project, const char *id, GString *out,
		       struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

bool environment_find_active(struct db *db, int64_t project, const char *id, int64_t *pk,
			     struct error *err)
{
	auto_stmt sqlite3_stmt *row = find_active(db, project, id, err);

	if (!row)
		return false;
	*pk = column_int(row, PK);
	return true;
}

bool environment_find(struct db *db, int64_t project, const char *id, int64_t *pk,
		      struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	*pk = column_int(row, PK);
	return true;
}

bool environment_load_sandbox(struct db *db, int64_t session_pk, struct environment_sandbox *out,
			      struct error *err)
{
	static const char sql[] =
		SELECT_ENVIRONMENT " WHERE pk = (SELECT environment_pk FROM session WHERE pk = ?1)";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(session_pk), err);

	if (!query_find(row, "environment", "that the session names", err))
		return false;

	auto_json json_object *config = json_parse_stored(column_text(row, CONFIG));

	*out = (struct environment_sandbox){ backend_in_effect(row, config),
					     json_get_int(config, "timeout") };
	return true;
}

/* Whoever runs the server may never see the reply that shows this. */
static bool log_unenforced(struct db *db, int64_t project, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;

	auto_json json_object *config = json_parse_stored(column_text(row, CONFIG));
	g_autofree char *warning =
		environment_config_warning(config, backend_in_effect(row, config));

	if (warning)
		log_warn("%s: %s", id, warning);
	return true;
}

bool environment_create(struct db *db, int64_t project, const char *id, json_object *body,
			struct error *err)
{
	static const char sql[] = "INSERT INTO environment (project_id, id, name, description,"
				  " config, metadata, created_at, updated_at)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7)";
	g_autoptr(GString) config = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);

	return environment_config_write(config, NULL, json_get(body, "config"), err) &&
	       metadata_merge(NULL, json_get(body, "metadata"), metadata, err) &&
	       query_run(db, sql,
			 ARGS(project, id, json_get_text(body, "name"),
			      json_get_text(body, "description"), config->str, metadata->str,
			      clock_wall_ms()),
			 err) &&
	       log_unenforced(db, project, id, err);
}

/* On environments alone, an empty string removes a label too. */
static void null_empty_labels(json_object *labels)
{
	if (!labels)
		return;
	json_object_object_foreach(labels, key, value) {
		if (!json_object_get_string_len(value))
			json_set(labels, key, NULL);
	}
}

bool environment_update(struct db *db, int64_t project, const char *id, json_object *patch,
			struct error *err)
{
	static const char sql[] =
		"UPDATE environment SET name = ifnull(?2, name),"
		" description = iif(?3, ?4, description), config = ?5,"
		" metadata = ?6, updated_at = ?7, follows_file = FALSE WHERE pk = ?1";
	g_autoptr(GString) config = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);
	auto_stmt sqlite3_stmt *row = find_active(db, project, id, err);

	if (!row)
		return false;

	auto_json json_object *before = json_parse_stored(column_text(row, CONFIG));

	null_empty_labels(json_get(patch, "metadata"));
	if (!environment_config_write(config, before, json_get(patch, "config"), err) ||
	    !metadata_merge(column_text(row, METADATA), json_get(patch, "metadata"), metadata, err))
		return false;

	int64_t pk = column_int(row, PK);

	query_release(&row);
	return query_run(db, sql,
			 ARGS(pk, json_get_text(patch, "name"), json_has(patch, "description"),
			      json_get_text(patch, "description"), config->str, metadata->str,
			      clock_wall_ms()),
			 err) &&
	       log_unenforced(db, project, id, err);
}

bool environment_import(struct db *db, int64_t project, const char *name, json_object *config,
			struct error *err)
{
	static const char find_edited[] =
		"SELECT id, config FROM environment WHERE project_id = ?1 AND NOT follows_file"
		" AND (id = ?2 OR (name = ?3 AND archived_at IS NULL AND NOT EXISTS"
		" (SELECT 1 FROM environment WHERE project_id = ?1 AND id = ?2)))";
	static const char upsert[] =
		"INSERT INTO environment (project_id, id, name, config, metadata, created_at,"
		" updated_at, follows_file) VALUES (?1, ?2, ?3, ?4, '{}', ?5, ?5, TRUE)"
		" ON CONFLICT DO UPDATE SET config = ?4, updated_at = ?5 WHERE config != ?4";
	g_autofree char *id = g_strconcat("env_", name, NULL);
	g_autoptr(GString) text = g_string_new(NULL);
	auto_stmt sqlite3_stmt *edited = query_start(db, find_edited, ARGS(project, id, name), err);
	enum query_step step = query_step(edited, err);

	if (step == QUERY_FAILED || !environment_config_write(text, NULL, config, err))
		return false;
	if (step == QUERY_DONE)
		return query_run(db, upsert, ARGS(project, id, name, text->str, clock_wall_ms()),
				 err) &&
		       log_unenforced(db, project, id, err);
	if (strcmp(column_text(edited, 1), text->str) != 0)
		log_warn("config.yaml asks for another config than %s has, which is kept, since it"
			 " was set through the API.",
			 column_text(edited, 0));
	return true;
}

static bool check_removable(const char *id, struct error *err)
{
	if (!strcmp(id, ENVIRONMENT_DEFAULT_ID))
		return fail(err, ERR_INVALID,
			    "%s is where sessions run by default, and has to stay.", id);
	return true;
}

bool environment_archive(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = "UPDATE environment SET archived_at = ?2, updated_at = ?2,"
				  " follows_file = FALSE WHERE pk = ?1";
	int64_t pk;

	return check_removable(id, err) && environment_find_active(db, project, id, &pk, err) &&
	       query_run(db, sql, ARGS(pk, clock_wall_ms()), err) &&
	       worker_key_revoke_all(db, pk, err);
}

bool environment_delete(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char in_use[] = "SELECT 1 FROM session WHERE environment_pk = ?1";
	static const char delete[] = "DELETE FROM environment WHERE pk = ?1";
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);
	bool used;

	if (!row || !check_removable(id, err))
		return false;

	int64_t pk = column_int(row, PK);

	query_release(&row);
	if (!query_exists(db, in_use, ARGS(pk), &used, err))
		return false;
	if (used)
		return fail(err, ERR_CONFLICT,
			    "Sessions still refer to %s. Delete them first, or archive it instead.",
			    id);
	return query_run(db, delete, ARGS(pk), err);
}
