#include "core/storage.h"

#include "base/clock.h"
#include "base/emit.h"
#include "base/id.h"
#include "core/provider.h"
#include "core/secret.h"

/* clang-format off */
#define KEY_FIELDS \
	{ MEMBER("access_key_id", FIELD_TEXT), .required = true, .max = 256, .doc = "Or ${NAME}." }, \
	{ MEMBER("secret_access_key", FIELD_TEXT), .required = true, .max = 1024, \
	  .doc = "Or ${NAME}. It is never shown again." }
/* clang-format on */
#define FIXED_FIELD(key)                                                                           \
	MEMBER(key, FIELD_ANY), .unsupported = "only the key can change, so add another connection"

const struct field storage_create_fields[] = {
	{ MEMBER("name", FIELD_TEXT), .required = true, .doc = "The settings choose it by this." },
	{ MEMBER("endpoint", FIELD_TEXT), .required = true, .max = 2048,
	  .doc = "Without the bucket, such as https://s3.eu-west-1.amazonaws.com." },
	{ MEMBER("region", FIELD_TEXT), .max = 64, .doc = "Defaults to us-east-1." },
	{ MEMBER("bucket", FIELD_TEXT), .required = true, .doc = "It has to exist." },
	{ MEMBER("prefix", FIELD_TEXT), .max = 512, .doc = "A folder within the bucket." },
	{ MEMBER("path_style", FIELD_BOOL),
	  .doc = "Defaults to true. Otherwise the bucket goes in front of the host's name." },
	KEY_FIELDS,
	{ 0 },
};

const struct field storage_rotate_fields[] = {
	KEY_FIELDS,
	{ FIXED_FIELD("name") },
	{ FIXED_FIELD("endpoint") },
	{ FIXED_FIELD("region") },
	{ FIXED_FIELD("bucket") },
	{ FIXED_FIELD("prefix") },
	{ FIXED_FIELD("path_style") },
	{ 0 },
};

enum {
	PK,
	ID,
	NAME,
	ENDPOINT,
	REGION,
	BUCKET,
	PREFIX,
	PATH_STYLE,
	ACCESS_KEY_ID,
	KEY_SHOWN,
	KEY_FINGERPRINT,
	KEY_VERSION,
	PROBLEM,
	FAILING_SINCE,
	CREATED_AT,
	UPDATED_AT,
	IS_CHOSEN,
	BLOBS,
	BYTES,
	CACHED_BYTES,
	PENDING_UPLOADS,
	PENDING_DELETIONS,
};

#define SELECT_CONNECTION                                                                          \
	"SELECT pk, id, name, endpoint, region, bucket, prefix, path_style, access_key_id,"        \
	" key_shown, key_fingerprint, key_version, problem, failing_since, created_at,"            \
	" updated_at, pk IS " STORAGE_CHOSEN_PK ", blobs, bytes, cached_bytes,"                    \
	" iif(pk IS " STORAGE_CHOSEN_PK ", (SELECT count(*) FROM blob WHERE place = 'local'), 0)," \
	" (SELECT count(*) FROM storage_waste WHERE connection_pk = s.pk)"                         \
	" FROM storage_connection s"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "storage_connection");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "endpoint", column_text(row, ENDPOINT));
	emit_text(out, "region", column_text(row, REGION));
	emit_text(out, "bucket", column_text(row, BUCKET));
	emit_text(out, "prefix", column_text(row, PREFIX));
	emit_bool(out, "path_style", column_int(row, PATH_STYLE));
	emit_text(out, "access_key_id", column_text(row, ACCESS_KEY_ID));
	emit_text(out, "secret_access_key", column_text(row, KEY_SHOWN));
	emit_text(out, "key_fingerprint", column_text(row, KEY_FINGERPRINT));
	emit_int(out, "key_version", column_int(row, KEY_VERSION));
	emit_bool(out, "is_chosen", column_int(row, IS_CHOSEN));
	emit_text(out, "status", column_text(row, PROBLEM) ? "failing" : "ok");
	emit_text(out, "problem", column_text(row, PROBLEM));
	emit_time(out, "failing_since", column_int(row, FAILING_SINCE));
	emit_int(out, "blobs", column_int(row, BLOBS));
	emit_int(out, "bytes", column_int(row, BYTES));
	emit_int(out, "cached_bytes", column_int(row, CACHED_BYTES));
	emit_int(out, "pending_uploads", column_int(row, PENDING_UPLOADS));
	emit_int(out, "pending_deletions", column_int(row, PENDING_DELETIONS));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_object_end(out);
}

const struct listing storage_listing = {
	LISTING_SQL(SELECT_CONNECTION " WHERE TRUE", "pk"),
	.locate = "SELECT pk FROM storage_connection WHERE id = ?2",
	.write_row = write_row,
};

static sqlite3_stmt *find(struct db *db, const char *handle, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, SELECT_CONNECTION " WHERE ?1 IN (id, name)", ARGS(handle), err);

	return query_find(row, "storage connection", handle, err) ? g_steal_pointer(&row) : NULL;
}

bool storage_write(struct db *db, const char *handle, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (row)
		write_row(out, row);
	return row;
}

bool storage_find(struct db *db, const char *handle, int64_t *pk, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (row)
		*pk = column_int(row, PK);
	return row;
}

static bool init_bucket(struct bucket *bucket, sqlite3_stmt *row, const char *access_key_id,
			const char *secret_access_key, struct error *err)
{
	struct bucket_spec spec = { .endpoint = column_text(row, ENDPOINT),
				    .region = column_text(row, REGION),
				    .bucket = column_text(row, BUCKET),
				    .prefix = column_text(row, PREFIX),
				    .path_style = column_int(row, PATH_STYLE),
				    .access_key_id = access_key_id,
				    .secret_access_key = secret_access_key };

	return bucket_init(bucket, &spec, err);
}

bool storage_connect(struct db *db, int64_t pk, struct bucket *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, SELECT_CONNECTION " WHERE pk = ?1", ARGS(pk), err);
	g_autofree char *sealed = NULL;

	if (!query_find(row, "storage connection", "of this blob", err) ||
	    !secret_load(db, column_text(row, ID), &sealed, err))
		return false;

	const char *shown = column_text(row, KEY_SHOWN);

	if (!sealed && !secret_is_reference(shown))
		return fail(err, ERR_INVALID, "Its key was erased. Enter it again.");
	return init_bucket(out, row, column_text(row, ACCESS_KEY_ID), sealed ?: shown, err);
}

bool storage_rotate(struct db *db, const char *handle, json_object *body, struct error *err)
{
	static const char sql[] =
		"UPDATE storage_connection SET access_key_id = ?2, key_shown = ?3,"
		" key_fingerprint = nullif(?4, ''), key_version = key_version + 1, updated_at = ?5"
		" WHERE id = ?1";
	const char *key_id = json_get_text(body, "access_key_id");
	const char *secret = json_get_text(body, "secret_access_key");
	auto_stmt sqlite3_stmt *row = find(db, handle, err);
	auto_bucket struct bucket bucket = { 0 };
	struct secret_label label;

	if (!row || !init_bucket(&bucket, row, key_id, secret, err))
		return false;

	struct id id = id_from(column_text(row, ID));

	return secret_store_key(db, id.text, "secret_access_key", secret, &label, err) &&
	       query_run(db, sql,
			 ARGS(id.text, key_id, label.shown, label.fingerprint, clock_wall_ms()),
			 err);
}

bool storage_create(struct db *db, json_object *body, struct error *err)
{
	static const char sql[] =
		"INSERT INTO storage_connection (id, name, endpoint, region, bucket, prefix,"
		" path_style, created_at, updated_at) VALUES (?1, ?2, ?3, ifnull(?4, 'us-east-1'),"
		" ?5, ifnull(?6, ''), ?7, ?8, ?8) ON CONFLICT DO NOTHING RETURNING pk";
	const char *name = json_get_text(body, "name");
	bool path_style = !json_get(body, "path_style") || json_get_bool(body, "path_style");
	struct id id = id_generate("stor");
	int64_t pk;

	if (!provider_check_name("name", name, err) ||
	    !query_integer(db, sql,
			   ARGS(id.text, name, json_get_text(body, "endpoint"),
				json_get_text(body, "region"), json_get_text(body, "bucket"),
				json_get_text(body, "prefix"), path_style, clock_wall_ms()),
			   &pk, err))
		return false;
	if (!pk)
		return fail(err, ERR_CONFLICT, "There is a storage connection named %s already.",
			    name);
	return storage_rotate(db, id.text, body, err); /* which checks all the rest, too */
}

bool storage_remove(struct db *db, const char *handle, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (!row)
		return false;
	if (column_int(row, IS_CHOSEN))
		return fail_code(err, ERR_CONFLICT, "storage_in_use",
				 "The settings choose this connection. Change them first.");
	/* Deletions are given up only for a store that does not work, and may never again. */
	if (column_int(row, BLOBS) ||
	    (column_int(row, PENDING_DELETIONS) && !column_text(row, PROBLEM)))
		return fail_code(
			err, ERR_CONFLICT, "storage_in_use",
			"This connection still holds the bytes of files, skills or snapshots.");

	struct id id = id_from(column_text(row, ID));

	query_release(&row);
	return secret_store(db, id.text, NULL, err) &&
	       query_run(db, "DELETE FROM storage_connection WHERE id = ?1", ARGS(id.text), err);
}

bool storage_check_choice(struct db *db, json_object *artifacts, struct error *err)
{
	static const char field[] = "storage.artifacts.options.connection";
	static const char sql[] = "SELECT 1 FROM storage_connection WHERE ?1 IN (id, name)";
	const char *handle = json_get_text(json_get(artifacts, "options"), "connection");
	bool exists;

	if (!json_text_is(artifacts, "provider", "s3"))
		return !handle || fail_field(err, field, "is only for s3.");
	if (!handle)
		return fail_rule(err, field, "required", "is required for s3.");
	return query_exists(db, sql, ARGS(handle), &exists, err) &&
	       (exists || fail_field(err, field, "names no storage connection. Add it first."));
}
