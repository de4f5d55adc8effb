#include "core/skill_version.h"

#include "base/clock.h"
#include "base/emit.h"

enum {
	PK,
	ID,
	SKILL_PK,
	SKILL_ID,
	NAME,
	DESCRIPTION,
	BLOB_PK,
	FILE_COUNT,
	SIZE,
	CREATED_AT,
	IS_DELETED
};

#define SELECT_VERSION                                                                             \
	"SELECT v.pk, v.id, s.pk, s.id, s.name, v.description, v.blob_pk, v.file_count, v.size,"   \
	" v.created_at, v.is_deleted FROM skill s JOIN skill_version v ON v.skill_pk = s.pk"

enum { FILE_PK, FILE_PATH, FILE_IS_EXECUTABLE, FILE_OFFSET, FILE_SIZE };

#define SELECT_FILE "SELECT pk, path, is_executable, start, size FROM skill_file"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "skill_version");
	emit_text(out, "skill_id", column_text(row, SKILL_ID));
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "description", column_text(row, DESCRIPTION));
	emit_int(out, "file_count", column_int(row, FILE_COUNT));
	emit_int(out, "size_bytes", column_int(row, SIZE));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_object_end(out);
}

static void write_file_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "path", column_text(row, FILE_PATH));
	emit_int(out, "size_bytes", column_int(row, FILE_SIZE));
	emit_bool(out, "executable", column_int(row, FILE_IS_EXECUTABLE));
	emit_object_end(out);
}

const struct listing skill_version_listing = {
	LISTING_SQL(SELECT_VERSION " WHERE s.pk = :scope AND NOT v.is_deleted", "v.pk"),
	.locate = "SELECT pk FROM skill_version WHERE skill_pk = ?1 AND id = ?2",
	.write_row = write_row,
};

const struct listing skill_version_session_listing = {
	LISTING_SQL(SELECT_VERSION " JOIN session_skill p ON p.version_pk = v.pk"
				   " WHERE p.session_pk = :scope",
		    "p.version_pk"),
	.oldest_first = true,
	.write_row = write_row,
};

const struct listing skill_file_listing = {
	LISTING_SQL(SELECT_FILE " WHERE version_pk = :scope", "pk"),
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_file_row,
};

bool skill_version_find(struct db *db, int64_t project, const char *skill_id, const char *id,
			struct skill_version *out, struct error *err)
{
	static const char sql[] = SELECT_VERSION
		" WHERE s.project_id = ?1 AND s.id = ?2 AND v.pk = iif(?3 = 'latest',"
		" " SKILL_LATEST_PK ", (SELECT pk FROM skill_version WHERE id = ?3))";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(project, skill_id, id), err);

	if (!query_find(row, "skill", skill_id, err)) {
		if (err->kind == ERR_NOT_FOUND && !g_str_equal(id, "latest"))
			error_set(err, ERR_NOT_FOUND, NULL,
				  "No skill has the id %s and the version %s.", skill_id, id);
		return false;
	}
	*out = (struct skill_version){
		.pk = column_int(row, PK),
		.skill_pk = column_int(row, SKILL_PK),
		.blob_pk = column_int(row, BLOB_PK),
		.size_bytes = column_int(row, SIZE),
		.created_at_ms = column_int(row, CREATED_AT),
		.is_deleted = column_int(row, IS_DELETED),
		.id = id_from(column_text(row, ID)),
	};
	g_strlcpy(out->name, column_text(row, NAME), sizeof(out->name));
	return true;
}

bool skill_version_write(struct db *db, int64_t pk, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, SELECT_VERSION " WHERE v.pk = ?1", ARGS(pk), err);

	if (!query_find(row, "skill version", "of this request", err))
		return false;
	write_row(out, row);
	return true;
}

static struct skill_file file_from_row(sqlite3_stmt *row)
{
	return (struct skill_file){ .is_executable = column_int(row, FILE_IS_EXECUTABLE),
				    .offset = column_int(row, FILE_OFFSET),
				    .size_bytes = column_int(row, FILE_SIZE) };
}

bool skill_version_load_files(struct db *db, int64_t pk, GArray **out, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, SELECT_FILE " WHERE version_pk = ?1 ORDER BY pk", ARGS(pk), err);
	g_autoptr(GArray) files = skill_files_new();
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW) {
		struct skill_file file = file_from_row(row);

		file.path = g_strdup(column_text(row, FILE_PATH));
		g_array_append_val(files, file);
	}
	if (step == QUERY_FAILED)
		return false;
	*out = g_steal_pointer(&files);
	return true;
}

bool skill_version_find_file(struct db *db, int64_t pk, const char *path, struct skill_file *out,
			     struct error *err)
{
	auto_stmt sqlite3_stmt *row = query_start(
		db, SELECT_FILE " WHERE version_pk = ?1 AND path = ?2", ARGS(pk, path), err);
	enum query_step step = query_step(row, err);

	if (step == QUERY_DONE)
		return fail(err, ERR_NOT_FOUND, "The version has no file %s.", path);
	if (step == QUERY_ROW)
		*out = file_from_row(row);
	return step == QUERY_ROW;
}

static bool touch_skill(struct db *db, int64_t skill_pk, int64_t now_ms, struct error *err)
{
	return query_run(db, "UPDATE skill SET updated_at = ?2 WHERE pk = ?1",
			 ARGS(skill_pk, now_ms), err);
}

static bool check_name(struct db *db, int64_t skill_pk, const char *name, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, "SELECT name FROM skill WHERE pk = ?1", ARGS(skill_pk), err);

	return query_find(row, "skill", "of this request", err) &&
	       (g_str_equal(column_text(row, 0), name) ||
		fail(err, ERR_INVALID,
		     SKILL_FILE " has the name %s, but every version of this skill must be %s.",
		     name, column_text(row, 0)));
}

static bool add_files(struct db *db, int64_t pk, const GArray *files, struct error *err)
{
	static const char sql[] = "INSERT INTO skill_file (version_pk, path, is_executable, start,"
				  " size) VALUES (?1, ?2, ?3, ?4, ?5)";

	for (unsigned i = 0; i < files->len; i++) {
		const struct skill_file *file = &g_array_index(files, struct skill_file, i);

		if (!query_run(db, sql,
			       ARGS(pk, file->path, file->is_executable, file->offset,
				    file->size_bytes),
			       err))
			return false;
	}
	return true;
}

bool skill_version_add(struct db *db, int64_t skill_pk, struct skill_package *package, int64_t *pk,
		       struct error *err)
{
	static const char sql[] =
		"INSERT INTO skill_version (skill_pk, id, description, blob_pk, file_count, size,"
		" created_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
	struct id id = id_generate("skver");
	int64_t now_ms = clock_wall_ms();

	if (!check_name(db, skill_pk, package->header.name, err) ||
	    !blob_insert(db, &package->writer, err) ||
	    !query_run(db, sql,
		       ARGS(skill_pk, id.text, package->header.description, package->writer.blob.pk,
			    package->files->len, package->size_bytes, now_ms),
		       err))
		return false;

	int64_t version_pk = db_inserted_pk(db);

	if (!add_files(db, version_pk, package->files, err) ||
	    !touch_skill(db, skill_pk, now_ms, err))
		return false;
	if (pk)
		*pk = version_pk;
	return true;
}

bool skill_version_delete(struct db *db, const struct skill_version *version, struct error *err)
{
	static const char others[] =
		"SELECT 1 FROM skill_version WHERE skill_pk = ?1 AND pk != ?2 AND NOT is_deleted";
	static const char sql[] = "UPDATE skill_version SET is_deleted = TRUE WHERE pk = ?1";
	bool has_others;

	if (version->is_deleted)
		return fail(err, ERR_NOT_FOUND, "The version %s is deleted already.",
			    version->id.text);
	if (!query_exists(db, others, ARGS(version->skill_pk, version->pk), &has_others, err))
		return false;
	if (!has_others)
		return fail(err, ERR_INVALID,
			    "%s is the skill's only version. Delete the skill instead.",
			    version->id.text);
	return query_run(db, sql, ARGS(version->pk), err) &&
	       touch_skill(db, version->skill_pk, clock_wall_ms(), err);
}
