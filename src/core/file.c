#include "core/file.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "base/mime.h"
#include "base/path.h"
#include "base/text.h"

enum { PK, ID, NAME, MIME_TYPE, SIZE, SHA256, BLOB_PK, SESSION_ID, PATH, CREATED_AT, EXPIRES_AT };
enum { EXPIRY_BATCH_ROWS = 500 };

#define SELECT_FILE                                                                                \
	"SELECT f.pk, f.id, f.name, f.mime_type, b.size, b.sha256, f.blob_pk, s.id, f.path,"       \
	" f.created_at, f.expires_at FROM file f LEFT JOIN blob b ON b.pk = f.blob_pk"             \
	" LEFT JOIN session s ON s.pk = f.session_pk WHERE s.deleted_at IS NULL"
#define SELECT_LIVE                                                                                \
	SELECT_FILE " AND +f.project_id = :scope AND f.blob_pk IS NOT NULL"                        \
		    " AND (f.expires_at IS NULL OR f.expires_at > unixepoch() * 1000)"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "file");
	emit_text(out, "filename", column_text(row, NAME));
	emit_text(out, "mime_type", column_text(row, MIME_TYPE));
	emit_int(out, "size_bytes", column_int(row, SIZE));
	emit_text(out, "sha256", column_text(row, SHA256));
	emit_bool(out, "downloadable", true);
	if (column_text(row, SESSION_ID)) {
		emit_object(out, "scope");
		emit_text(out, "type", "session");
		emit_text(out, "id", column_text(row, SESSION_ID));
		emit_object_end(out);
	} else {
		emit_null(out, "scope");
	}
	emit_text(out, "output_path", column_text(row, PATH));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "expires_at", column_int(row, EXPIRES_AT));
	emit_object_end(out);
}

static const char locate_sql[] = "SELECT pk FROM file WHERE project_id = ?1 AND id = ?2";

const struct listing file_listing = {
	LISTING_SQL(SELECT_LIVE " AND f.project_id = :scope AND f.session_pk IS NULL", "f.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

const struct listing file_output_listing = {
	LISTING_SQL(SELECT_LIVE " AND f.path IS NOT NULL"
				" AND f.session_pk = (SELECT pk FROM session WHERE id = :scope_id)",
		    "f.pk"),
	.locate = locate_sql,
	.write_row = write_row,
};

const struct listing file_by_id_listing = {
	LISTING_SQL(SELECT_LIVE " AND f.id IN (SELECT value FROM json_each(:ids))"
				" AND (:scope_id IS NULL OR s.id = :scope_id)",
		    "+f.pk"),
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

void file_describe(struct file *file, const char *path, const char *claimed_type)
{
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	char *name = valid;

	for (char *at = valid; *at; at++) {
		if (*at == '/' || *at == '\\')
			name = at + 1;
		else if (g_ascii_iscntrl(*at))
			*at = '_';
	}

	bool is_claimed = claimed_type && mime_is_valid(claimed_type) &&
			  strcmp(claimed_type, MIME_UNKNOWN) != 0;

	g_strlcpy(file->mime_type, is_claimed ? claimed_type : mime_type_of_name(name),
		  sizeof(file->mime_type));
	name[text_prefix_size(name, strlen(name), FILE_MAX_NAME_BYTES)] = '\0';
	g_strlcpy(file->name, path_stays_below(name) ? name : "unnamed", sizeof(file->name));
}

static bool insert(struct db *db, int64_t project, int64_t session_pk, struct file *file,
		   struct error *err)
{
	static const char sql[] =
		"INSERT INTO file (project_id, session_pk, id, name, mime_type, blob_pk, created_at,"
		" expires_at) VALUES (?1, nullif(?2, 0), ?3, ?4, ?5, ?6, ?7, nullif(?8, 0))";

	file->id = id_generate("file");
	if (!query_run(db, sql,
		       ARGS(project, session_pk, file->id.text, file->name, file->mime_type,
			    file->blob_pk, clock_wall_ms(), file->expires_at_ms),
		       err))
		return false;
	file->pk = db_inserted_pk(db);
	return true;
}

bool file_create(struct db *db, int64_t project, struct file *file, struct error *err)
{
	return insert(db, project, 0, file, err);
}

bool file_copy_to_session(const struct thread *thread, struct file *file, struct error *err)
{
	file->expires_at_ms = 0;
	file->is_mounted = true;
	return insert(thread->db, thread->project, thread->session_pk, file, err);
}

/* A statement that stands on the file's row, or NULL. */
static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = SELECT_FILE " AND f.project_id = ?1 AND f.id = ?2"
					      " AND ifnull(f.blob_pk, f.expires_at) IS NOT NULL";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(project, id), err);

	if (!query_find(row, "file", id, err))
		return NULL;
	if ((column_int(row, EXPIRES_AT) ?: INT64_MAX) > clock_wall_ms() &&
	    column_int(row, BLOB_PK))
		return g_steal_pointer(&row);
	error_set(err, ERR_NOT_FOUND, "file_expired", "The file %s has expired.", id);
	return NULL;
}

bool file_load(struct db *db, int64_t project, const char *id, struct file *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	*out = (struct file){ .pk = column_int(row, PK),
			      .id = id_from(id),
			      .blob_pk = column_int(row, BLOB_PK),
			      .size = column_int(row, SIZE),
			      .is_mounted = column_text(row, SESSION_ID) && !column_text(row, PATH),
			      .expires_at_ms = column_int(row, EXPIRES_AT) };
	g_strlcpy(out->name, column_text(row, NAME), sizeof(out->name));
	g_strlcpy(out->mime_type, column_text(row, MIME_TYPE), sizeof(out->mime_type));
	return true;
}

bool file_write_json(struct db *db, int64_t project, const char *id, GString *out,
		     struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

bool file_delete(struct db *db, const struct file *file, struct error *err)
{
	/* An output keeps its row, or the next turn would bring it back. */
	static const char empty[] =
		"UPDATE file SET blob_pk = NULL WHERE pk = ?1 AND path IS NOT NULL";
	static const char delete[] = "DELETE FROM file WHERE pk = ?1 AND path IS NULL";

	if (file->is_mounted)
		return fail(err, ERR_CONFLICT,
			    "A session has the file %s mounted. Delete that resource instead.",
			    file->id.text);
	return query_run(db, empty, ARGS(file->pk), err) &&
	       query_run(db, delete, ARGS(file->pk), err);
}

bool file_find_output(struct db *db, int64_t session_pk, const char *path, struct output_mark *out,
		      struct error *err)
{
	static const char sql[] =
		"SELECT stamp, output_sha256 FROM file WHERE session_pk = ?1 AND path = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(session_pk, path), err);
	enum query_step step = query_step(stmt, err);

	*out = (struct output_mark){ 0 };
	if (step == QUERY_ROW) {
		out->stamp = column_int(stmt, 0);
		g_strlcpy(out->sha256.hex, column_text(stmt, 1) ?: "", sizeof(out->sha256.hex));
	}
	return step != QUERY_FAILED;
}

bool file_set_output(const struct thread *thread, const char *path, const struct output_mark *mark,
		     int64_t blob_pk, struct error *err)
{
	static const char sql[] =
		"INSERT INTO file (project_id, session_pk, path, id, name, mime_type, stamp,"
		" output_sha256, blob_pk, created_at)"
		" VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, nullif(?9, 0), ?10)"
		" ON CONFLICT DO UPDATE SET stamp = ?7, output_sha256 = ?8,"
		" blob_pk = iif(?9, ?9, blob_pk), created_at = iif(?9, ?10, created_at)";
	struct file file = { .id = id_generate("file") };

	file_describe(&file, path, NULL);
	return query_run(thread->db, sql,
			 ARGS(thread->project, thread->session_pk, path, file.id.text, file.name,
			      file.mime_type, mark->stamp, mark->sha256.hex, blob_pk,
			      thread->now_ms),
			 err);
}

#define FROM_EXPIRED " FROM file WHERE expires_at <= unixepoch() * 1000 AND blob_pk IS NOT NULL"

bool file_any_expired(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, "SELECT 1" FROM_EXPIRED, NULL, out, err);
}

bool file_expire_some(struct db *db, struct error *err)
{
	static const char sql[] =
		"UPDATE file SET blob_pk = NULL, name = '' WHERE pk IN (SELECT pk" FROM_EXPIRED
		" LIMIT ?1)";

	return query_run(db, sql, ARGS(EXPIRY_BATCH_ROWS), err);
}
