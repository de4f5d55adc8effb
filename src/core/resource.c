#include "core/resource.h"

#include <string.h>

#include "base/emit.h"
#include "base/path.h"
#include "core/memory_mount.h"

/* clang-format off */
#define FILE_FIELDS \
	{ MEMBER("file_id", FIELD_TEXT), .required = true }, \
	{ MEMBER("mount_path", FIELD_TEXT), .min = 1, .max = 1024, \
	  .doc = "Where it appears below " RESOURCE_UPLOADS ". Defaults to the file's id." }
/* clang-format on */

static const struct field file_fields[] = { FILE_FIELDS, { 0 } };

static const struct variant variants[] = {
	{ "file", .members = file_fields },
	{ "memory_store", .members = memory_mount_fields },
	{ "github_repository", .unsupported = "sandboxes have no network" },
	{ 0 },
};

const struct field resource_item = { .types = FIELD_OBJECT, .variants = variants };

const struct field resource_add_fields[] = {
	{ MEMBER("type", FIELD_TEXT), .required = true, CHOICES("file") },
	FILE_FIELDS,
	{ 0 },
};

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_json(out, NULL, column_text(row, 2));
}

#define SELECT_RESOURCE "SELECT pk, id, body, file_pk FROM resource"

const struct listing resource_listing = {
	LISTING_SQL(SELECT_RESOURCE " WHERE session_pk = :scope", "pk"),
	.locate = "SELECT pk FROM resource WHERE session_pk = ?1 AND id = ?2",
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

/* The path below RESOURCE_UPLOADS that a caller means, by any of its three spellings. */
static const char *below_uploads(const char *mount_path)
{
	static const char *const roots[] = { RESOURCE_UPLOADS "/", "/uploads/", "/" };

	for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
		if (g_str_has_prefix(mount_path, roots[i]))
			return mount_path + strlen(roots[i]);
	}
	return mount_path;
}

static bool check_path(const char *path, struct error *err)
{
	g_auto(GStrv) parts = g_strsplit(path, "/", -1);

	if (!path_stays_below(path))
		return fail_field(err, "mount_path",
				  "must name a file, with no empty, . or .. part.");
	for (const char *at = path; *at; at++) {
		if (g_ascii_iscntrl(*at))
			return fail_field(err, "mount_path", "cannot hold a control character.");
	}
	for (char **part = parts; *part; part++) {
		if (strlen(*part) > FILE_MAX_NAME_BYTES)
			return fail_field(err, "mount_path", "has a part of more than %d bytes.",
					  FILE_MAX_NAME_BYTES);
	}
	return true;
}

static bool check_room(const struct thread *thread, const char *path, struct error *err)
{
	static const char sql[] =
		"SELECT count(*), total(instr(path || '/', ?2 || '/') = 1 OR instr(?2, path || '/') = 1)"
		" FROM resource WHERE session_pk = ?1 AND file_pk IS NOT NULL";
	auto_stmt sqlite3_stmt *stmt =
		query_start(thread->db, sql, ARGS(thread->session_pk, path), err);

	if (query_step(stmt, err) == QUERY_FAILED)
		return false;
	if (column_int(stmt, 0) >= RESOURCE_MAX_FILES)
		return fail_field(err, "file_id",
				  "is one more than the %d files that a session may have.",
				  RESOURCE_MAX_FILES);
	return !column_int(stmt, 1) ||
	       fail_field(err, "mount_path", "is at, above or below that of another file.");
}

bool resource_add_file(struct thread *thread, const char *file_id, const char *mount_path,
		       struct id *out, struct error *err)
{
	static const char sql[] = "INSERT INTO resource (session_pk, id, file_pk, path, body, seq)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
	const char *path = mount_path ? below_uploads(mount_path) : file_id;
	g_autofree char *shown = g_strconcat(RESOURCE_UPLOADS "/", path, NULL);
	g_autoptr(GString) body = g_string_new(NULL);
	struct id id = id_generate("sesrsc");
	struct file file;

	if (!file_load(thread->db, thread->project, file_id, &file, err) ||
	    !check_path(path, err) || !check_room(thread, path, err) ||
	    !file_copy_to_session(thread, &file, err))
		return false;
	emit_object(body, NULL);
	emit_text(body, "id", id.text);
	emit_text(body, "type", "file");
	emit_text(body, "file_id", file.id.text);
	emit_text(body, "mount_path", shown);
	emit_time(body, "created_at", thread->now_ms);
	emit_time(body, "updated_at", thread->now_ms);
	emit_object_end(body);
	if (out)
		*out = id;
	return query_run(
		thread->db, sql,
		ARGS(thread->session_pk, id.text, file.pk, path, body->str, thread->last_seq), err);
}

bool resource_publish(struct thread *thread, struct error *err)
{
	static const char sql[] =
		"UPDATE session SET resource_version = resource_version + 1, updated_at = ?2,"
		" resources = (SELECT '[' || ifnull(group_concat(body), '') || ']' FROM"
		" (SELECT body FROM resource WHERE session_pk = ?1 ORDER BY pk)) WHERE pk = ?1";

	return query_run(thread->db, sql, ARGS(thread->session_pk, thread->now_ms), err) &&
	       thread_log_change(thread, NULL, err);
}

static bool add(struct thread *thread, json_object *resource, struct error *err)
{
	if (json_text_is(resource, "type", "memory_store"))
		return memory_mount_add(thread, resource, err);
	return resource_add_file(thread, json_get_text(resource, "file_id"),
				 json_get_text(resource, "mount_path"), NULL, err);
}

bool resource_add_all(struct thread *thread, json_object *resources, struct error *err)
{
	json_each(resource, resources) {
		if (add(thread, resource, err))
			continue;
		error_nest_field(err, "resources.%zu", resource_index);
		return false;
	}
	return !json_count(resources) || resource_publish(thread, err);
}

static sqlite3_stmt *find(const struct thread *thread, const char *id, struct error *err)
{
	static const char sql[] = SELECT_RESOURCE " WHERE session_pk = ?1 AND id = ?2";
	auto_stmt sqlite3_stmt *stmt =
		query_start(thread->db, sql, ARGS(thread->session_pk, id), err);

	return query_find(stmt, "resource of this session", id, err) ? g_steal_pointer(&stmt)
								     : NULL;
}

bool resource_write(const struct thread *thread, const char *id, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(thread, id, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

bool resource_delete(struct thread *thread, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(thread, id, err);

	if (!row)
		return false;

	int64_t pk = column_int(row, 0), file_pk = column_int(row, 3);

	query_release(&row);
	return query_run(thread->db, "DELETE FROM resource WHERE pk = ?1", ARGS(pk), err) &&
	       query_run(thread->db, "DELETE FROM file WHERE pk = ?1", ARGS(file_pk), err) &&
	       resource_publish(thread, err);
}

bool resource_load_version(struct db *db, int64_t session_pk, int64_t *out, struct error *err)
{
	return query_integer(db, "SELECT resource_version FROM session WHERE pk = ?1",
			     ARGS(session_pk), out, err);
}

sqlite3_stmt *resource_scan_files(struct db *db, int64_t session_pk, struct error *err)
{
	static const char sql[] =
		"SELECT r.path, f.blob_pk, b.size FROM resource r"
		" CROSS JOIN file f ON f.pk = r.file_pk CROSS JOIN blob b ON b.pk = f.blob_pk"
		" WHERE r.session_pk = ?1 ORDER BY r.pk";

	return query_start(db, sql, ARGS(session_pk), err);
}
