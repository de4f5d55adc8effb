#include "core/worker_key.h"

#include "base/clock.h"
#include "base/emit.h"
#include "base/id.h"
#include "base/timestamp.h"
#include "core/metadata.h"

const struct field worker_key_fields[] = {
	{ MEMBER("name", FIELD_TEXT), .required = true, .min = 1, .max = 80,
	  .doc = "What the key is for." },
	{ MEMBER("expires_at", FIELD_TEXT), .doc = "An RFC 3339 time. By default, never." },
	{ .name = "metadata", METADATA_FIELD },
	{ 0 },
};

enum { PK, ID, ENVIRONMENT_ID, NAME, KEY_PREFIX, METADATA, CREATED_AT, EXPIRES_AT, REVOKED_AT };
enum { SHOWN_CHARACTERS = 12 };

#define SELECT_KEY                                                                                 \
	"SELECT k.pk, k.id, e.id, k.name, key_prefix, k.metadata, k.created_at, expires_at,"       \
	" revoked_at FROM worker_key k JOIN environment e ON e.pk = environment_pk"
#define REVOKE                                                                                     \
	"UPDATE worker_key SET revoked_at = ?2 WHERE environment_pk = ?1 AND revoked_at IS NULL"

static const char *status_of(sqlite3_stmt *row)
{
	int64_t expires_at_ms = column_int(row, EXPIRES_AT);

	if (column_int(row, REVOKED_AT))
		return "revoked";
	return expires_at_ms && expires_at_ms <= clock_wall_ms() ? "expired" : "active";
}

/* `secret` is NULL but for a key that has just been made. */
static void write_key(GString *out, sqlite3_stmt *row, const char *secret)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "environment_worker_key");
	emit_text(out, "environment_id", column_text(row, ENVIRONMENT_ID));
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "status", status_of(row));
	emit_text(out, "key_prefix", column_text(row, KEY_PREFIX));
	emit_json(out, "metadata", column_text(row, METADATA));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, REVOKED_AT) ?: column_int(row, CREATED_AT));
	emit_null(out, "last_seen_at"); /* there is no work queue for a worker to be seen at */
	emit_time(out, "expires_at", column_int(row, EXPIRES_AT));
	emit_time(out, "revoked_at", column_int(row, REVOKED_AT));
	if (secret)
		emit_text(out, "secret_key", secret);
	emit_object_end(out);
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	write_key(out, row, NULL);
}

const struct listing worker_key_listing = {
	LISTING_SQL(SELECT_KEY " WHERE environment_pk = :scope", "k.pk"),
	.locate = "SELECT pk FROM worker_key WHERE environment_pk = ?1 AND id = ?2",
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

static bool write_found(struct db *db, int64_t environment_pk, const char *id, const char *secret,
			GString *out, struct error *err)
{
	static const char sql[] = SELECT_KEY " WHERE environment_pk = ?1 AND k.id = ?2";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(environment_pk, id), err);

	if (!query_find(row, "worker key of this environment", id, err))
		return false;
	write_key(out, row, secret);
	return true;
}

static bool read_expiry(const char *text, int64_t now_ms, int64_t *out, struct error *err)
{
	if (!timestamp_parse(text, out))
		return fail_field(err, "expires_at", "must be an RFC 3339 time.");
	return *out > now_ms || fail_field(err, "expires_at", "must be in the future.");
}

bool worker_key_create(struct db *db, int64_t environment_pk, json_object *body, GString *out,
		       struct error *err)
{
	static const char sql[] = "INSERT INTO worker_key (environment_pk, id, name, secret_sha256,"
				  " key_prefix, metadata, created_at, expires_at)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, nullif(?8, 0))";
	struct id id = id_generate("wkey"), secret = id_generate_secret("mawk");
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret.text, -1);
	g_autofree char *prefix = g_strdup_printf("%.*s...", SHOWN_CHARACTERS, secret.text);
	g_autoptr(GString) metadata = g_string_new(NULL);
	const char *expiry = json_get_text(body, "expires_at");
	int64_t now_ms = clock_wall_ms(), expires_at_ms = 0;

	return (!expiry || read_expiry(expiry, now_ms, &expires_at_ms, err)) &&
	       metadata_merge(NULL, json_get(body, "metadata"), metadata, err) &&
	       query_run(db, sql,
			 ARGS(environment_pk, id.text, json_get_text(body, "name"), digest, prefix,
			      metadata->str, now_ms, expires_at_ms),
			 err) &&
	       write_found(db, environment_pk, id.text, secret.text, out, err);
}

bool worker_key_revoke(struct db *db, int64_t environment_pk, const char *id, GString *out,
		       struct error *err)
{
	return query_run(db, REVOKE " AND id = ?3", ARGS(environment_pk, clock_wall_ms(), id),
			 err) &&
	       write_found(db, environment_pk, id, NULL, out, err);
}

bool worker_key_revoke_all(struct db *db, int64_t environment_pk, struct error *err)
{
	return query_run(db, REVOKE, ARGS(environment_pk, clock_wall_ms()), err);
}
