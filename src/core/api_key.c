#include "core/api_key.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"

enum { PK, ID, NAME, SOURCE, KEY_PREFIX, CREATED_AT };
enum { SHOWN_CHARACTERS = 10 };

#define SELECT_KEY "SELECT pk, id, name, source, key_prefix, created_at FROM api_key"

static void write_members(GString *out, sqlite3_stmt *row)
{
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "api_key");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "source", column_text(row, SOURCE));
	emit_text(out, "key_prefix", column_text(row, KEY_PREFIX));
	emit_text(out, "status", "active");
	emit_time(out, "created_at", column_int(row, CREATED_AT));
}

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	write_members(out, row);
	emit_object_end(out);
}

const struct listing api_key_listing = {
	LISTING_SQL(SELECT_KEY " WHERE project_id = :scope", "pk"),
	.locate = "SELECT pk FROM api_key WHERE project_id = ?1 AND id = ?2",
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

static char *hash(const char *secret)
{
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret, -1);
}

static sqlite3_stmt *find(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = SELECT_KEY " WHERE project_id = ?1 AND id = ?2";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(project, id), err);

	return query_find(stmt, "API key", id, err) ? g_steal_pointer(&stmt) : NULL;
}

bool api_key_any(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, "SELECT 1 FROM api_key", NULL, out, err);
}

bool api_key_authenticate(struct db *db, const char *secret, struct api_key *out, struct error *err)
{
	static const char sql[] = "SELECT pk, project_id FROM api_key WHERE secret_sha256 = ?1";
	g_autofree char *digest = hash(secret);
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(digest), err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_DONE)
		return fail(err, ERR_UNAUTHENTICATED, "The API key is not valid.");
	if (step == QUERY_FAILED)
		return false;
	*out = (struct api_key){ column_int(stmt, 0), column_int(stmt, 1) };
	return true;
}

bool api_key_still_admits(struct db *db, int64_t pk, bool *out, struct error *err)
{
	static const char sql[] = "SELECT 1 WHERE EXISTS (SELECT 1 FROM api_key WHERE pk = ?1)"
				  " OR (?1 = 0 AND NOT EXISTS (SELECT 1 FROM api_key))";

	return query_exists(db, sql, ARGS(pk), out, err);
}

static bool insert(struct db *db, int64_t project, const char *id, const char *name,
		   const char *source, const char *secret, const char *prefix, struct error *err)
{
	static const char sql[] = "INSERT INTO api_key (project_id, id, name, source,"
				  " secret_sha256, key_prefix, created_at)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO NOTHING";
	g_autofree char *digest = hash(secret);

	return query_run(db, sql, ARGS(project, id, name, source, digest, prefix, clock_wall_ms()),
			 err);
}

bool api_key_create(struct db *db, int64_t project, const char *name, GString *out,
		    struct error *err)
{
	struct id id = id_generate("key"), secret = id_generate_secret("ma");
	g_autofree char *prefix = g_strdup_printf("%.*s...", SHOWN_CHARACTERS, secret.text);

	if (!insert(db, project, id.text, name, "managed", secret.text, prefix, err))
		return false;

	auto_stmt sqlite3_stmt *row = find(db, project, id.text, err);

	if (!row)
		return false;
	emit_object(out, NULL);
	write_members(out, row);
	emit_text(out, "secret_key", secret.text);
	emit_object_end(out);
	return true;
}

bool api_key_delete(struct db *db, int64_t project, const char *id, struct error *err)
{
	static const char sql[] = "DELETE FROM api_key WHERE project_id = ?1 AND id = ?2";
	auto_stmt sqlite3_stmt *row = find(db, project, id, err);

	if (!row)
		return false;
	if (strcmp(column_text(row, SOURCE), "managed") != 0)
		return fail(err, ERR_INVALID,
			    "This key comes from " API_KEY_VARIABLE
			    ". Remove it there and restart.");
	query_release(&row);

	bool any_left;

	if (!query_run(db, sql, ARGS(project, id), err) || !api_key_any(db, &any_left, err))
		return false;
	return any_left ||
	       fail(err, ERR_CONFLICT,
		    "Without this last key the server would ask for none. Create another first.");
}

bool api_key_import_environment(struct db *db, int64_t project, struct error *err)
{
	static const char prune[] = "DELETE FROM api_key WHERE source = 'config_env'"
				    " AND secret_sha256 NOT IN (SELECT value FROM json_each(?1))";
	g_auto(GStrv) secrets = g_strsplit(g_getenv(API_KEY_VARIABLE) ?: "", ",", -1);
	g_autoptr(GString) digests = g_string_new(NULL);

	emit_array(digests, NULL);
	for (char **secret = secrets; *secret; secret++) {
		g_autofree char *digest = hash(g_strstrip(*secret));

		emit_text(digests, NULL, digest);
		/* A key that a person chose may be short, so no part of it is shown. */
		if (**secret && !insert(db, project, id_generate("key_config").text,
					API_KEY_VARIABLE, "config_env", *secret, "...", err))
			return false;
	}
	emit_array_end(digests);
	return query_run(db, prune, ARGS(digests->str), err);
}

bool api_key_load_name(struct db *db, int64_t pk, char **out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, SELECT_KEY " WHERE pk = ?1", ARGS(pk), err);

	if (!query_find(stmt, "API key", "of this request", err))
		return false;
	*out = g_strdup(column_text(stmt, NAME));
	return true;
}
