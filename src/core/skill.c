#include "core/skill.h"

#include "base/clock.h"
#include "base/emit.h"
#include "core/skill_version.h"

enum { PK, ID, NAME, DISPLAY_NAME, CREATED_AT, UPDATED_AT, DISABLED_AT, LATEST_ID, DESCRIPTION };

#define SELECT_SKILL                                                                               \
	"SELECT s.pk, s.id, s.name, s.display_name, s.created_at, s.updated_at, s.disabled_at,"    \
	" v.id, v.description FROM skill s JOIN skill_version v ON v.pk = " SKILL_LATEST_PK

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "skill");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "display_name", column_text(row, DISPLAY_NAME));
	emit_text(out, "description", column_text(row, DESCRIPTION));
	emit_tag(out, "source", "custom");
	emit_text(out, "latest_version_id", column_text(row, LATEST_ID));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_time(out, "disabled_at", column_int(row, DISABLED_AT));
	emit_object_end(out);
}

const struct listing skill_listing = {
	LISTING_SQL(SELECT_SKILL " WHERE s.project_id = :scope"
				 " AND ifnull(:source, 'custom') = 'custom'",
		    "s.pk"),
	.locate = "SELECT pk FROM skill WHERE project_id = ?1 AND id = ?2",
	.write_row = write_row,
};

static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = SELECT_SKILL " WHERE s.project_id = ?1 AND s.id = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, id), err);

	return query_find(stmt, "skill", id, err) ? g_steal_pointer(&stmt) : NULL;
}

bool skill_find(struct db *db, int64_t project, const char *id, int64_t *pk, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (row)
		*pk = column_int(row, PK);
	return row;
}

bool skill_write(struct db *db, int64_t project, const char *id, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (row)
		write_row(out, row);
	return row;
}

bool skill_count(struct db *db, int64_t project, int64_t *out, struct error *err)
{
	static const char sql[] =
		"SELECT count(*) FROM skill s WHERE project_id = ?1 AND " SKILL_LATEST_PK;

	return query_integer(db, sql, ARGS(project), out, err);
}

bool skill_create(struct db *db, int64_t project, const char *id, const char *display_name,
		  struct skill_package *package, struct error *err)
{
	static const char sql[] =
		"INSERT INTO skill (project_id, id, name, display_name, created_at, updated_at)"
		" VALUES (?1, ?2, ?3, ifnull(nullif(?4, ''), ?3), ?5, ?5)"
		" ON CONFLICT DO UPDATE SET updated_at = ?5 RETURNING pk";
	int64_t pk;

	return query_integer(db, sql,
			     ARGS(project, id, package->header.name, display_name, clock_wall_ms()),
			     &pk, err) &&
	       skill_version_add(db, pk, package, NULL, err);
}

bool skill_set_disabled(struct db *db, int64_t pk, bool is_disabled, struct error *err)
{
	static const char sql[] =
		"UPDATE skill SET disabled_at = iif(?2, ?3, NULL), updated_at = ?3"
		" WHERE pk = ?1 AND (disabled_at IS NULL) = ?2";

	return query_run(db, sql, ARGS(pk, is_disabled, clock_wall_ms()), err);
}

bool skill_delete(struct db *db, int64_t pk, struct error *err)
{
	static const char sql[] = "UPDATE skill_version SET is_deleted = TRUE WHERE skill_pk = ?1";

	return query_run(db, sql, ARGS(pk), err);
}
