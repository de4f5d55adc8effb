#include "core/environment.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "core/metadata.h"

static const struct field limited_fields[] = {
	{ MEMBER("allowed_hosts", FIELD_ARRAY), .max = 1000,
	  ITEMS(.types = FIELD_TEXT, .min = 1, .max = 255) },
	{ MEMBER("allow_mcp_servers", FIELD_BOOL) },
	{ MEMBER("allow_package_managers", FIELD_BOOL) },
	{ 0 },
};

static const struct variant networking_variants[] = {
	{ .type = "unrestricted" },
	{ "limited", .members = limited_fields },
	{ 0 },
};

#define PACKAGE_FIELD(manager)                                                                     \
	MEMBER(manager, FIELD_ARRAY), .unsupported = "sandboxes cannot install packages"

static const struct field package_fields[] = {
	{ MEMBER("type", FIELD_TEXT), CHOICES("packages") },
	{ PACKAGE_FIELD("apt") },
	{ PACKAGE_FIELD("cargo") },
	{ PACKAGE_FIELD("gem") },
	{ PACKAGE_FIELD("go") },
	{ PACKAGE_FIELD("npm") },
	{ PACKAGE_FIELD("pip") },
	{ 0 },
};

static const struct field cloud_fields[] = {
	{ MEMBER("networking", FIELD_OBJECT), .variants = networking_variants },
	{ MEMBER("packages", FIELD_OBJECT), .members = package_fields },
	{ 0 },
};

static const struct variant config_variants[] = {
	{ "cloud", .members = cloud_fields },
	{ "self_hosted", .unsupported = "this release has no work queue" },
	{ 0 },
};

/* clang-format off */
#define NAME_FIELD MEMBER("name", FIELD_TEXT), .min = 1, .max = 256
#define OPTIONAL_FIELDS \
	{ MEMBER("description", FIELD_TEXT), .max = 2048 }, \
	{ MEMBER("config", FIELD_OBJECT), .variants = config_variants }, \
	{ MEMBER("scope", FIELD_TEXT), CHOICES("organization") }, \
	{ .name = "metadata", METADATA_FIELD }
/* clang-format on */

const struct field environment_create_fields[] = {
	{ NAME_FIELD, .required = true },
	OPTIONAL_FIELDS,
	{ 0 },
};

const struct field environment_update_fields[] = { { NAME_FIELD }, OPTIONAL_FIELDS, { 0 } };

enum { PK, ID, NAME, DESCRIPTION, CONFIG, METADATA, CREATED_AT, UPDATED_AT, ARCHIVED_AT };

#define SELECT_ENVIRONMENT                                                                         \
	"SELECT pk, id, name, description, config, metadata, created_at, updated_at, archived_at"  \
	" FROM environment"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "environment");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "description", column_text(row, DESCRIPTION));
	emit_json(out, "config", column_text(row, CONFIG));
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

static void write_networking(GString *out, json_object *before, json_object *patch)
{
	const char *type = json_get_text(patch ?: before, "type") ?: "unrestricted";

	emit_object(out, "networking");
	emit_text(out, "type", type);
	for (const struct field *field = limited_fields; field->name && !strcmp(type, "limited");
	     field++) {
		json_object *value = json_pick(before, patch, field->name);

		if (value)
			emit_tree(out, field->name, value);
		else
			emit_json(out, field->name, field->items ? "[]" : "false");
	}
	emit_object_end(out);
}

/* What `patch` leaves out keeps its value from `before`; what it makes null is reset. */
static void write_config(GString *out, json_object *before, json_object *patch)
{
	bool kept = json_pick(before, patch, "networking");

	emit_object(out, NULL);
	emit_text(out, "type", "cloud");
	write_networking(out, kept ? json_get(before, "networking") : NULL,
			 json_get(patch, "networking"));
	emit_object(out, "packages");
	emit_text(out, "type", "packages");
	for (const struct field *manager = package_fields + 1; manager->name; manager++)
		emit_json(out, manager->name, "[]");
	emit_object_end(out);
	emit_object_end(out);
}

bool environment_create(struct db *db, int64_t project, const char *id, json_object *body,
			struct error *err)
{
	static const char sql[] = "INSERT INTO environment (project_id, id, name, description,"
				  " config, metadata, created_at, updated_at)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7)";
	g_autoptr(GString) config = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);

	write_config(config, NULL, json_get(body, "config"));
	return metadata_merge(NULL, json_get(body, "metadata"), metadata, err) &&
	       query_run(db, sql,
			 ARGS(project, id, json_get_text(body, "name"),
			      json_get_text(body, "description"), config->str, metadata->str,
			      clock_wall_ms()),
			 err);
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
	static const char sql[] = "UPDATE environment SET name = ifnull(?2, name),"
				  " description = iif(?3, ?4, description), config = ?5,"
				  " metadata = ?6, updated_at = ?7 WHERE pk = ?1";
	g_autoptr(GString) config = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);
	auto_stmt sqlite3_stmt *row = find_active(db, project, id, err);

	if (!row)
		return false;

	auto_json json_object *before = json_parse_stored(column_text(row, CONFIG));

	write_config(config, before, json_get(patch, "config"));
	null_empty_labels(json_get(patch, "metadata"));
	return metadata_merge(column_text(row, METADATA), json_get(patch, "metadata"), metadata,
			      err) &&
	       query_run(db, sql,
			 ARGS(column_int(row, PK), json_get_text(patch, "name"),
			      json_has(patch, "description"), json_get_text(patch, "description"),
			      config->str, metadata->str, clock_wall_ms()),
			 err);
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
	static const char sql[] =
		"UPDATE environment SET archived_at = ?2, updated_at = ?2 WHERE pk = ?1";
	int64_t pk;

	return check_removable(id, err) && environment_find_active(db, project, id, &pk, err) &&
	       query_run(db, sql, ARGS(pk, clock_wall_ms()), err);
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
