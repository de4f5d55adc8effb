#include "core/memory_store.h"

#include "base/clock.h"
#include "base/emit.h"
#include "core/memory_erase.h"
#include "core/metadata.h"

/* clang-format off */
#define NAME_FIELD MEMBER("name", FIELD_TEXT), .min = 1, .max = 255
#define OPTIONAL_FIELDS \
	{ MEMBER("description", FIELD_TEXT), .max = 1024, .doc = "Agents are shown it." }, \
	{ .name = "metadata", METADATA_FIELD }
/* clang-format on */

const struct field memory_store_create_fields[] = {
	{ NAME_FIELD, .required = true },
	OPTIONAL_FIELDS,
	{ 0 },
};

const struct field memory_store_update_fields[] = { { NAME_FIELD }, OPTIONAL_FIELDS, { 0 } };

enum { PK, ID, NAME, DESCRIPTION, METADATA, MEMORY_COUNT, CREATED_AT, UPDATED_AT, ARCHIVED_AT };

#define SELECT_STORE                                                                               \
	"SELECT pk, id, name, description, metadata, memory_count, created_at, updated_at,"        \
	" archived_at FROM memory_store WHERE NOT is_deleted"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "memory_store");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "description", column_text(row, DESCRIPTION));
	emit_json(out, "metadata", column_text(row, METADATA));
	emit_int(out, "memory_count", column_int(row, MEMORY_COUNT));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_time(out, "archived_at", column_int(row, ARCHIVED_AT));
	emit_object_end(out);
}

const struct listing memory_store_listing = {
	LISTING_SQL(SELECT_STORE " AND project_id = :scope AND created_at BETWEEN :from AND :to"
				 " AND (archived_at IS NULL OR :include_archived)",
		    "pk"),
	.locate = "SELECT pk FROM memory_store WHERE project_id = ?1 AND id = ?2",
	.write_row = write_row,
};

static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = SELECT_STORE " AND project_id = ?1 AND id = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, id), err);

	return query_find(stmt, "memory store", id, err) ? g_steal_pointer(&stmt) : NULL;
}

static struct memory_store from_row(sqlite3_stmt *row)
{
	return (struct memory_store){ column_int(row, PK), id_from(column_text(row, ID)),
				      column_int(row, ARCHIVED_AT) };
}

bool memory_store_find(struct db *db, int64_t project, const char *id, struct memory_store *out,
		       struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	*out = from_row(row);
	return true;
}

bool memory_store_check_active(const struct memory_store *store, struct error *err)
{
	return !store->is_archived || fail_code(err, ERR_INVALID, "memory_store_archived",
						"The memory store %s is archived.", store->id.text);
}

bool memory_store_write(struct db *db, int64_t project, const char *id, GString *out,
			struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

static bool check_name(const char *name, struct error *err)
{
	for (const char *at = name; at && *at; at = g_utf8_next_char(at)) {
		if (g_unichar_iscntrl(g_utf8_get_char(at)))
			return fail_field(err, "name", "cannot hold a control character.");
	}
	return true;
}

bool memory_store_create(struct db *db, int64_t project, const char *id, json_object *body,
			 struct error *err)
{
	static const char sql[] =
		"INSERT INTO memory_store (project_id, id, name, description, metadata, created_at,"
		" updated_at) VALUES (?1, ?2, ?3, ifnull(?4, ''), ?5, ?6, ?6)";
	g_autoptr(GString) metadata = g_string_new(NULL);
	const char *name = json_get_text(body, "name");

	return check_name(name, err) &&
	       metadata_merge(NULL, json_get(body, "metadata"), metadata, err) &&
	       query_run(db, sql,
			 ARGS(project, id, name, json_get_text(body, "description"), metadata->str,
			      clock_wall_ms()),
			 err);
}

bool memory_store_update(struct db *db, int64_t project, const char *id, json_object *patch,
			 struct error *err)
{
	static const char sql[] =
		"UPDATE memory_store SET name = ifnull(?2, name),"
		" description = ifnull(?3, description), metadata = ?4, updated_at = ?5"
		" WHERE pk = ?1 AND (name != ?2 OR description != ?3 OR metadata != ?4)";
	const char *name = json_get_text(patch, "name");
	const char *description =
		json_has(patch, "description") ? json_get_text(patch, "description") ?: "" : NULL;
	g_autoptr(GString) metadata = g_string_new(NULL);
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;

	struct memory_store store = from_row(row);

	if (!memory_store_check_active(&store, err) || !check_name(name, err) ||
	    !metadata_merge(column_text(row, METADATA), json_get(patch, "metadata"), metadata, err))
		return false;
	query_release(&row);
	return query_run(db, sql, ARGS(store.pk, name, description, metadata->str, clock_wall_ms()),
			 err);
}

bool memory_store_archive(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = "UPDATE memory_store SET archived_at = ?2, updated_at = ?2"
				  " WHERE pk = ?1 AND archived_at IS NULL";
	struct memory_store store;

	return memory_store_find(db, project, id, &store, err) &&
	       query_run(db, sql, ARGS(store.pk, clock_wall_ms()), err);
}

bool memory_store_delete(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = "UPDATE memory_store SET is_deleted = TRUE, name = '',"
				  " description = '', metadata = '{}' WHERE pk = ?1";
	struct memory_store store;

	return memory_store_find(db, project, id, &store, err) &&
	       query_run(db, sql, ARGS(store.pk), err) && memory_erase_request(db, id, err);
}
