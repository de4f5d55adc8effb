#include "core/memory_version.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#include "base/clock.h"
#include "base/emit.h"
#include "core/memory_erase.h"

enum {
	PK,
	ID,
	STORE_ID,
	MEMORY_ID,
	OPERATION,
	PATH,
	SHA256,
	SIZE,
	SESSION_ID,
	API_KEY_ID,
	CREATED_AT,
	REDACTED_AT,
	REDACTED_BY,
	CONTENT,
};

#define SELECT_VERSION(content, index)                                                             \
	"SELECT pk, id, (SELECT id FROM memory_store WHERE pk = :scope), memory_id, operation,"    \
	" path, sha256, size, session_id, api_key_id, created_at, redacted_at, "                   \
	"redacted_by, " content " FROM memory_version " index " WHERE store_pk = :scope"

/* There are no service accounts, so none has written anything. */
#define FILTER_VERSIONS                                                                            \
	" AND created_at BETWEEN :from AND :to AND operation = ifnull(:operation, operation)"      \
	" AND (:session_id IS NULL OR session_id = :session_id)"                                   \
	" AND (:api_key_id IS NULL OR api_key_id = :api_key_id) AND :service_account_id IS NULL"

#define LISTING(select)                                                                            \
	{                                                                                          \
		LISTING_SQL(select FILTER_VERSIONS, "pk"),                                         \
			.locate = "SELECT pk FROM memory_version WHERE store_pk = ?1 AND id = ?2", \
			.write_row = write_row                                                     \
	}
#define SELECT_LINEAGE(content)                                                                    \
	SELECT_VERSION(content, "INDEXED BY memory_version_by_memory") " AND memory_id = :memory_id"

static bool is_utf8(const char *bytes, size_t size)
{
	const char *end = bytes + size, *stop;

	while (!g_utf8_validate_len(bytes, end - bytes, &stop)) {
		if (*stop)
			return false;
		bytes = stop + 1;
	}
	return true;
}

bool memory_content_init(struct memory_content *out, const char *bytes, size_t size,
			 struct error *err)
{
	if (size > MEMORY_MAX_BYTES)
		return fail_rule(err, "content", "too_big", "may have at most %d bytes.",
				 MEMORY_MAX_BYTES);
	if (!is_utf8(bytes, size))
		return fail_field(err, "content", "must be UTF-8 text.");

	struct sha256_ctx hash;
	uint8_t digest[SHA256_DIGEST_SIZE];

	*out = (struct memory_content){ bytes, .size = size };
	sha256_init(&hash);
	sha256_update(&hash, size, (const uint8_t *)bytes);
	sha256_digest(&hash, sizeof(digest), digest);
	base16_encode_update(out->sha256.text, sizeof(digest), digest);
	return true;
}

struct memory_hash memory_hash_from(const char *text)
{
	struct memory_hash hash;

	g_strlcpy(hash.text, text ?: "", sizeof(hash.text));
	return hash;
}

void memory_version_emit_content(GString *out, sqlite3_stmt *row, int column)
{
	const char *content = column_text(row, column);

	if (content)
		emit_text_len(out, "content", content, sqlite3_column_bytes(row, column));
	else
		emit_null(out, "content");
}

/* Whoever needed no key is not known, and is left out. */
static void write_actor(GString *out, const char *key, const char *session_id,
			const char *api_key_id)
{
	if (!session_id && !api_key_id)
		return;
	emit_object(out, key);
	emit_text(out, "type", session_id ? "session_actor" : "api_actor");
	emit_text(out, session_id ? "session_id" : "api_key_id", session_id ?: api_key_id);
	emit_object_end(out);
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "memory_version");
	emit_text(out, "memory_store_id", column_text(row, STORE_ID));
	emit_text(out, "memory_id", column_text(row, MEMORY_ID));
	emit_text(out, "operation", column_text(row, OPERATION));
	emit_text(out, "path", column_text(row, PATH));
	memory_version_emit_content(out, row, CONTENT);
	emit_text(out, "content_sha256", column_text(row, SHA256));
	emit_json(out, "content_size_bytes", column_text(row, SIZE));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	write_actor(out, "created_by", column_text(row, SESSION_ID), column_text(row, API_KEY_ID));
	emit_time(out, "redacted_at", column_int(row, REDACTED_AT));
	write_actor(out, "redacted_by", NULL, column_text(row, REDACTED_BY));
	emit_object_end(out);
}

const struct listing memory_version_listing = LISTING(SELECT_VERSION("NULL", ""));
const struct listing memory_version_full_listing = LISTING(SELECT_VERSION("content", ""));
const struct listing memory_lineage_listing = LISTING(SELECT_LINEAGE("NULL"));
const struct listing memory_lineage_full_listing = LISTING(SELECT_LINEAGE("content"));

bool memory_version_add(const struct memory_author *author, const struct memory_change *change,
			int64_t *pk, struct error *err)
{
	enum { CONTENT_PARAMETER = 11 };
	static const char sql[] =
		"INSERT INTO memory_version (store_pk, id, memory_id, operation, path, session_id,"
		" api_key_id, created_at, sha256, size, content)"
		" SELECT ?1, ?2, ?3, ?4, ?5, ?6, (SELECT id FROM api_key WHERE pk = ?7), ?8,"
		" ifnull(?10, sha256), ifnull(length(?11), size), ifnull(?11, content)"
		" FROM (SELECT 1) LEFT JOIN memory_version ON pk = ?9";
	const struct memory_content *content = change->content;
	struct id id = id_generate("memver");
	auto_stmt sqlite3_stmt *stmt = query_start(
		author->db, sql,
		ARGS(author->store.pk, id.text, change->memory_id, change->operation, change->path,
		     author->session_id, author->api_key_pk, clock_wall_ms(), change->earlier_pk,
		     content ? content->sha256.text : NULL),
		err);

	if (stmt && content)
		sqlite3_bind_blob64(stmt, CONTENT_PARAMETER, content->bytes, content->size,
				    SQLITE_STATIC);
	if (query_step(stmt, err) == QUERY_FAILED)
		return false;
	*pk = db_inserted_pk(author->db);
	return true;
}

static sqlite3_stmt *find(struct db *db, int64_t store_pk, const char *id, bool with_content,
			  struct error *err)
{
	static const char basic[] = SELECT_VERSION("NULL", "") " AND id = :id";
	static const char full[] = SELECT_VERSION("content", "") " AND id = :id";
	auto_stmt sqlite3_stmt *stmt =
		query_start(db, with_content ? full : basic, ARGS(store_pk, id), err);

	return query_find(stmt, "version in this store", id, err) ? g_steal_pointer(&stmt) : NULL;
}

bool memory_version_write(struct db *db, int64_t store_pk, const char *id, bool with_content,
			  GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, store_pk, id, with_content, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

bool memory_version_redact(const struct memory_author *author, const char *id, struct error *err)
{
	static const char current[] = "SELECT 1 FROM memory WHERE id = ?1 AND version_pk = ?2";
	static const char redact[] =
		"UPDATE memory_version SET path = NULL, sha256 = NULL, size = NULL, content = NULL,"
		" redacted_at = ?2, redacted_by = (SELECT id FROM api_key WHERE pk = ?3)"
		" WHERE pk = ?1";
	auto_stmt sqlite3_stmt *row = find(author->db, author->store.pk, id, false, err);
	bool is_current;

	if (!row)
		return false;
	if (column_int(row, REDACTED_AT))
		return true;

	int64_t pk = column_int(row, PK);

	if (!query_exists(author->db, current, ARGS(column_text(row, MEMORY_ID), pk), &is_current,
			  err))
		return false;
	if (is_current)
		return fail_code(err, ERR_INVALID, "memory_version_current",
				 "This is the current version of its memory. Change or delete the "
				 "memory first.");
	query_release(&row);
	return query_run(author->db, redact, ARGS(pk, clock_wall_ms(), author->api_key_pk), err) &&
	       memory_erase_request(author->db, id, err);
}

bool memory_version_read_content(struct db *db, int64_t pk, GString *out, struct error *err)
{
	static const char sql[] =
		"SELECT content FROM memory_version WHERE pk = ?1 AND sha256 IS NOT NULL";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(pk), err);

	if (!query_find(stmt, "version", "that was asked for", err))
		return false;

	const char *content = column_text(stmt, 0);

	g_string_append_len(out, content, sqlite3_column_bytes(stmt, 0));
	return true;
}

bool memory_version_audit(struct db *db, struct memory_audit *out, struct error *err)
{
	static const char sql[] = "SELECT sha256, content FROM memory_version"
				  " WHERE sha256 IS NOT NULL ORDER BY pk DESC LIMIT 100";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, NULL, err);
	struct memory_audit audit = { 0 };
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		const char *bytes = column_text(stmt, 1) ?: "";
		struct memory_content content;

		if (memory_content_init(&content, bytes, sqlite3_column_bytes(stmt, 1), err) &&
		    g_str_equal(content.sha256.text, column_text(stmt, 0)))
			audit.sound++;
		else
			audit.damaged++;
	}
	if (step == QUERY_FAILED)
		return false;
	*out = audit;
	return true;
}
