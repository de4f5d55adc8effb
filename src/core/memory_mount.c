#include "core/memory_mount.h"

#include "base/emit.h"
#include "core/memory.h"

const struct field memory_mount_fields[] = {
	{ MEMBER("memory_store_id", FIELD_TEXT), .required = true },
	{ MEMBER("access", FIELD_TEXT), CHOICES("read_write", "read_only"),
	  .doc = "Defaults to read_write." },
	{ MEMBER("instructions", FIELD_TEXT), .max = 4096,
	  .doc = "How the agent should use it. They go into the system prompt." },
	{ 0 },
};

static bool check_room(const struct thread *thread, const struct memory_store *store,
		       struct error *err)
{
	enum { COUNT, REPEATS, IS_ENABLED };
	static const char sql[] = "SELECT count(memory_store_pk), total(memory_store_pk = ?2),"
				  " (SELECT document ->> '$.memory.enabled' IS NOT 0 FROM settings)"
				  " FROM resource WHERE session_pk = ?1";
	auto_stmt sqlite3_stmt *stmt =
		query_start(thread->db, sql, ARGS(thread->session_pk, store->pk), err);

	if (query_step(stmt, err) == QUERY_FAILED)
		return false;
	if (!column_int(stmt, IS_ENABLED))
		return fail_code(err, ERR_INVALID, "memory_disabled",
				 "No memory store can be attached while the setting memory.enabled "
				 "is false.");
	if (column_int(stmt, REPEATS))
		return fail_field(err, "memory_store_id", "is attached twice.");
	return column_int(stmt, COUNT) < MEMORY_MAX_MOUNTS ||
	       fail_field(err, "memory_store_id",
			  "is one more than the %d stores that a session may have.",
			  MEMORY_MAX_MOUNTS);
}

/* Names need not differ, so the second "notes" is "notes-2". */
static bool choose_slug(const struct thread *thread, const char *name, GString *out,
			struct error *err)
{
	static const char sql[] = "SELECT 1 FROM resource WHERE session_pk = ?1 AND path = ?2"
				  " AND memory_store_pk IS NOT NULL";
	g_autofree char *slug = memory_path_slug(name);
	bool is_taken;

	g_string_assign(out, slug);
	for (int number = 2;; number++) {
		if (!query_exists(thread->db, sql, ARGS(thread->session_pk, out->str), &is_taken,
				  err))
			return false;
		if (!is_taken)
			return true;
		g_string_printf(out, "%s-%d", slug, number);
	}
}

static bool write_body(const struct thread *thread, const struct memory_store *store,
		       json_object *resource, GString *slug, GString *body, struct error *err)
{
	static const char sql[] = "SELECT name, description FROM memory_store WHERE pk = ?1";
	auto_stmt sqlite3_stmt *row = query_start(thread->db, sql, ARGS(store->pk), err);

	if (!query_find(row, "memory store", store->id.text, err) ||
	    !choose_slug(thread, column_text(row, 0), slug, err))
		return false;

	g_autofree char *mount_path = g_strconcat(MEMORY_MOUNTS "/", slug->str, NULL);

	emit_object(body, NULL);
	emit_text(body, "type", "memory_store");
	emit_text(body, "memory_store_id", store->id.text);
	emit_text(body, "name", column_text(row, 0));
	emit_text(body, "description", column_text(row, 1));
	emit_text(body, "access", json_get_text(resource, "access") ?: "read_write");
	emit_text(body, "instructions", json_get_text(resource, "instructions"));
	emit_text(body, "mount_path", mount_path);
	emit_object_end(body);
	return true;
}

bool memory_mount_add(struct thread *thread, json_object *resource, struct error *err)
{
	static const char sql[] = "INSERT INTO resource (session_pk, memory_store_pk, path, body)"
				  " VALUES (?1, ?2, ?3, ?4)";
	g_autoptr(GString) slug = g_string_new(NULL);
	g_autoptr(GString) body = g_string_new(NULL);
	struct memory_store store;

	return memory_store_find(thread->db, thread->project,
				 json_get_text(resource, "memory_store_id"), &store, err) &&
	       memory_store_check_active(&store, err) && check_room(thread, &store, err) &&
	       write_body(thread, &store, resource, slug, body, err) &&
	       query_run(thread->db, sql, ARGS(thread->session_pk, store.pk, slug->str, body->str),
			 err);
}

sqlite3_stmt *memory_mount_scan(struct db *db, int64_t session_pk, struct error *err)
{
	static const char sql[] =
		"SELECT pk, body ->> 'memory_store_id', path, body ->> 'access' = 'read_write', body"
		" FROM resource WHERE session_pk = ?1 AND memory_store_pk IS NOT NULL ORDER BY pk";

	return query_start(db, sql, ARGS(session_pk), err);
}

static void describe_one(GString *out, sqlite3_stmt *row)
{
	auto_json json_object *mount = json_parse_stored(column_text(row, MOUNT_BODY));
	const char *description = json_get_text(mount, "description");
	const char *instructions = json_get_text(mount, "instructions") ?: "";

	g_string_append_printf(out, "\n- %s (%s): %s", json_get_text(mount, "mount_path"),
			       column_int(row, MOUNT_IS_WRITABLE) ? "read-write" : "read-only",
			       json_get_text(mount, "name"));
	if (*description)
		g_string_append_printf(out, "\n  Description: %s", description);
	if (*instructions)
		g_string_append_printf(out, "\n  Instructions: %s", instructions);
}

bool memory_mount_describe(const struct thread *thread, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = memory_mount_scan(thread->db, thread->session_pk, err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_ROW)
		g_string_append_printf(
			out,
			"%sThese directories are memory stores, which outlast this session and "
			"which other sessions may share. Look there for what is already known. What "
			"you write in a read-write one is saved after each tool call, if it is a "
			"UTF-8 text file of up to %d KiB.",
			out->len ? "\n\n" : "", MEMORY_MAX_BYTES / 1024);
	for (; step == QUERY_ROW; step = query_step(stmt, err))
		describe_one(out, stmt);
	return step == QUERY_DONE;
}

#define FROM_MOUNTED_STORE " FROM resource r CROSS JOIN memory_store s ON s.pk = r.memory_store_pk"

bool memory_mount_load_head(struct db *db, int64_t pk, int64_t *out, struct error *err)
{
	static const char sql[] =
		"SELECT (SELECT max(pk) FROM memory_version WHERE store_pk = s.pk)" FROM_MOUNTED_STORE
		" WHERE r.pk = ?1 AND NOT s.is_deleted";

	return query_integer(db, sql, ARGS(pk), out, err);
}

sqlite3_stmt *memory_mount_scan_files(struct db *db, int64_t pk, struct error *err)
{
	static const char sql[] = "SELECT m.path, m.id, v.sha256, v.pk" FROM_MOUNTED_STORE
				  " CROSS JOIN memory m ON m.store_pk = s.pk"
				  " CROSS JOIN memory_version v ON v.pk = m.version_pk"
				  " WHERE r.pk = ?1 AND NOT s.is_deleted";

	return query_start(db, sql, ARGS(pk), err);
}
