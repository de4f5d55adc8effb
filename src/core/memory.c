#include "core/memory.h"

#include <string.h>

#define SELECT_MEMORY                                                                              \
	"SELECT m.pk, m.id, m.path, m.version_pk, v.sha256 FROM memory m"                          \
	" JOIN memory_version v ON v.pk = m.version_pk WHERE m.store_pk = ?1"

static bool load(struct db *db, const char *sql, const struct query_arg *args, struct memory *out,
		 struct error *err)
{
	enum { PK, ID, PATH, VERSION_PK, SHA256 };
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, args, err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	*out = (struct memory){ 0 };
	if (step == QUERY_DONE)
		return true;
	out->pk = column_int(stmt, PK);
	out->id = id_from(column_text(stmt, ID));
	g_strlcpy(out->path, column_text(stmt, PATH), sizeof(out->path));
	out->version_pk = column_int(stmt, VERSION_PK);
	out->sha256 = memory_hash_from(column_text(stmt, SHA256));
	return true;
}

bool memory_by_id(struct db *db, int64_t store_pk, const char *id, struct memory *out,
		  struct error *err)
{
	return load(db, SELECT_MEMORY " AND m.id = ?2", ARGS(store_pk, id), out, err);
}

bool memory_by_path(struct db *db, int64_t store_pk, const char *path, struct memory *out,
		    struct error *err)
{
	return load(db, SELECT_MEMORY " AND m.path = ?2", ARGS(store_pk, path), out, err);
}

bool memory_in_the_way(struct db *db, int64_t store_pk, const char *path, int64_t except_pk,
		       struct memory *out, struct error *err)
{
	/* 0 is the character after the slash. */
	static const char below[] =
		SELECT_MEMORY " AND m.path > ?2 || '/' AND m.path < ?2 || '0' AND m.pk != ?3";
	static const char at[] = SELECT_MEMORY " AND m.path = ?2 AND m.pk != ?3";
	g_autofree char *above = g_strdup(path);

	if (!load(db, below, ARGS(store_pk, path, except_pk), out, err))
		return false;
	for (; !out->pk && *above; *strrchr(above, '/') = '\0') {
		if (!load(db, at, ARGS(store_pk, above, except_pk), out, err))
			return false;
	}
	return true;
}

static bool check_free(const struct memory_author *author, const char *path, int64_t except_pk,
		       struct error *err)
{
	struct memory other;

	if (!memory_path_check(path, err) ||
	    !memory_in_the_way(author->db, author->store.pk, path, except_pk, &other, err))
		return false;
	if (other.pk && !strcmp(other.path, path))
		return fail(err, ERR_PATH_TAKEN, "There is already a memory at %s.", path);
	return !other.pk ||
	       fail(err, ERR_PATH_TAKEN,
		    "One memory cannot be below another, and there is one at %s.", other.path);
}

static bool check_room(const struct memory_author *author, struct error *err)
{
	static const char sql[] = "SELECT memory_count FROM memory_store WHERE pk = ?1";
	int64_t count;

	if (!query_integer(author->db, sql, ARGS(author->store.pk), &count, err))
		return false;
	return count < MEMORY_MAX_COUNT || author->may_overfill ||
	       fail_code(err, ERR_INVALID, "memory_store_full",
			 "The store is full: it holds at most %d memories.", MEMORY_MAX_COUNT);
}

bool memory_create(const struct memory_author *author, const char *path,
		   const struct memory_content *content, struct memory *out, struct error *err)
{
	static const char sql[] = "INSERT INTO memory (store_pk, id, path, version_pk, created_at)"
				  " SELECT store_pk, memory_id, path, pk, created_at"
				  " FROM memory_version WHERE pk = ?1";
	struct id id = id_generate("mem");
	struct memory_change change = { "created", id.text, path, .content = content };
	int64_t version_pk;

	return memory_store_check_active(&author->store, err) && check_free(author, path, 0, err) &&
	       check_room(author, err) && memory_version_add(author, &change, &version_pk, err) &&
	       query_run(author->db, sql, ARGS(version_pk), err) &&
	       memory_by_id(author->db, author->store.pk, id.text, out, err);
}

bool memory_already_is(const struct memory *memory, const char *path,
		       const struct memory_content *content)
{
	return (!path || !strcmp(path, memory->path)) &&
	       (!content || !strcmp(content->sha256.text, memory->sha256.text));
}

bool memory_update(const struct memory_author *author, struct memory *memory, const char *path,
		   const struct memory_content *content, struct error *err)
{
	static const char sql[] = "UPDATE memory SET path = ?2, version_pk = ?3 WHERE pk = ?1";
	struct id id = memory->id;
	struct memory_change change = { "modified", id.text, path ?: memory->path, content,
					memory->version_pk };
	int64_t version_pk;

	if (!memory_store_check_active(&author->store, err))
		return false;
	if (memory_already_is(memory, path, content))
		return true;
	return (!path || check_free(author, path, memory->pk, err)) &&
	       memory_version_add(author, &change, &version_pk, err) &&
	       query_run(author->db, sql, ARGS(memory->pk, change.path, version_pk), err) &&
	       memory_by_id(author->db, author->store.pk, id.text, memory, err);
}

bool memory_delete(const struct memory_author *author, const struct memory *memory,
		   struct error *err)
{
	struct memory_change change = { "deleted", memory->id.text, .path = memory->path };
	int64_t version_pk;

	return memory_version_add(author, &change, &version_pk, err) &&
	       query_run(author->db, "DELETE FROM memory WHERE pk = ?1", ARGS(memory->pk), err);
}
