#include "core/provider.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "base/id.h"
#include "core/secret.h"

enum { NAME_MAX_LENGTH = 64 };

const struct field provider_create_fields[] = {
	{ FIELD(connection_spec, name), .required = true,
	  .doc = "Agents say NAME/MODEL to use it." },
	{ FIELD(connection_spec, vendor), .required = true },
	{ FIELD(connection_spec, base_url), .min = 1, .max = 2048,
	  .doc = "It cannot change later." },
	{ FIELD(connection_spec, api), .choices = wire_format_names },
	{ FIELD(connection_spec, api_key), .min = 1, .max = 8192, .doc = "A key, or ${NAME}." },
	{ 0 },
};

bool provider_check_name(const char *field, const char *name, struct error *err)
{
	size_t length = strspn(name, G_CSET_a_2_z G_CSET_DIGITS "._-");

	if (!g_ascii_isalnum(*name) || name[length] || length > NAME_MAX_LENGTH ||
	    !strcmp(name, "default"))
		return fail_field(
			err, field,
			"must be up to %d of a-z, 0-9, dot, _ and -, and not \"default\".",
			NAME_MAX_LENGTH);
	return true;
}

enum {
	PK,
	ID,
	NAME,
	VENDOR,
	BASE_URL,
	API,
	KEY_SHOWN,
	KEY_FINGERPRINT,
	KEY_VERSION,
	CREATED_AT,
	UPDATED_AT,
	REMOVED_AT
};

#define SELECT_PROVIDER                                                                            \
	"SELECT pk, id, name, vendor, base_url, api, key_shown, key_fingerprint, key_version,"     \
	" created_at, updated_at, removed_at FROM provider"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "provider");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "vendor", column_text(row, VENDOR));
	emit_text(out, "base_url", column_text(row, BASE_URL));
	emit_text(out, "api", column_text(row, API));
	emit_text(out, "api_key", column_text(row, KEY_SHOWN));
	emit_text(out, "api_key_fingerprint", column_text(row, KEY_FINGERPRINT));
	emit_int(out, "api_key_version", column_int(row, KEY_VERSION));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_object_end(out);
}

const struct listing provider_listing = {
	LISTING_SQL(SELECT_PROVIDER " WHERE removed_at IS NULL", "pk"),
	.locate = "SELECT pk FROM provider WHERE id = ?2",
	.write_row = write_row,
};

static sqlite3_stmt *find(struct db *db, const char *handle, struct error *err)
{
	static const char sql[] = SELECT_PROVIDER " WHERE ?1 IN (id, name) AND removed_at IS NULL";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(handle), err);

	return query_find(stmt, "provider", handle, err) ? g_steal_pointer(&stmt) : NULL;
}

bool provider_write(struct db *db, const char *handle, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (!row)
		return false;
	write_row(out, row);
	return true;
}

bool provider_find(struct db *db, const char *handle, int64_t *pk, const struct vendor **vendor,
		   struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (!row)
		return false;
	*pk = column_int(row, PK);
	*vendor = vendor_find(column_text(row, VENDOR));
	return true;
}

bool provider_match(struct db *db, const char *name, bool heed_removed, int64_t *pk,
		    struct error *err)
{
	static const char sql[] =
		"SELECT pk FROM provider WHERE ?1 IN (name, vendor) AND (removed_at IS NULL OR ?2)"
		" ORDER BY removed_at IS NOT NULL, name != ?1, pk";

	return query_integer(db, sql, ARGS(name, heed_removed), pk, err);
}

static struct connection_spec spec_of(sqlite3_stmt *row, const char *api_key)
{
	return (struct connection_spec){ column_text(row, NAME), column_text(row, VENDOR),
					 column_text(row, BASE_URL), column_text(row, API),
					 api_key };
}

bool provider_connect(struct db *db, int64_t pk, struct connection *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, SELECT_PROVIDER " WHERE pk = ?1", ARGS(pk), err);
	g_autofree char *sealed_key = NULL;

	if (!query_find(row, "provider", "of this model", err) ||
	    !secret_load(db, column_text(row, ID), &sealed_key, err))
		return false;

	bool is_sealed = !g_strcmp0(column_text(row, KEY_SHOWN), SECRET_MASK);
	struct connection_spec spec =
		spec_of(row, is_sealed ? sealed_key : column_text(row, KEY_SHOWN));

	if (column_int(row, REMOVED_AT))
		return fail(err, ERR_INVALID, "The provider %s has been removed.", spec.name);
	if (is_sealed && !sealed_key)
		return fail(err, ERR_INVALID,
			    "The key of the provider %s was erased. Enter it again.", spec.name);
	return connection_init(out, &spec, err) ||
	       fail_within(err, "The provider %s cannot be used: its ", spec.name);
}

static bool set_key(struct db *db, const char *id, const char *api_key, struct error *err)
{
	static const char sql[] =
		"UPDATE provider SET key_shown = ?2, key_fingerprint = nullif(?3, ''),"
		" key_version = key_version + 1, updated_at = ?4 WHERE id = ?1";
	struct secret_label label;

	return secret_store_key(db, id, "api_key", api_key, &label, err) &&
	       query_run(db, sql, ARGS(id, label.shown, label.fingerprint, clock_wall_ms()), err);
}

bool provider_create(struct db *db, const struct connection_spec *spec, struct error *err)
{
	static const char sql[] =
		"INSERT INTO provider (id, name, vendor, base_url, api, created_at, updated_at)"
		" VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6)";
	static const char taken_sql[] =
		"SELECT 1 FROM provider WHERE name = ?1 AND removed_at IS NULL";
	auto_connection struct connection connection = { 0 };
	struct id id = id_generate("prv");
	bool taken;

	if (!provider_check_name("name", spec->name, err) ||
	    !connection_init(&connection, spec, err) ||
	    !query_exists(db, taken_sql, ARGS(spec->name), &taken, err))
		return false;
	if (taken)
		return fail(err, ERR_CONFLICT, "There is a provider named %s already.", spec->name);
	return query_run(db, sql,
			 ARGS(id.text, spec->name, connection.vendor->name, spec->base_url,
			      wire_format_names[connection.wire], clock_wall_ms()),
			 err) &&
	       set_key(db, id.text, spec->api_key, err);
}

bool provider_rotate(struct db *db, const char *handle, const char *api_key, struct error *err)
{
	auto_connection struct connection connection = { 0 };
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (!row)
		return false;

	struct connection_spec spec = spec_of(row, api_key);
	struct id id = id_from(column_text(row, ID));

	return connection_init(&connection, &spec, err) && set_key(db, id.text, api_key, err);
}

bool provider_remove(struct db *db, const char *handle, struct error *err)
{
	static const char users[] =
		"SELECT name FROM preset WHERE provider_pk = ?1 AND archived_at IS NULL";
	static const char remove[] = "UPDATE provider SET removed_at = updated_at WHERE id = ?1";
	auto_stmt sqlite3_stmt *row = find(db, handle, err);

	if (!row)
		return false;

	auto_stmt sqlite3_stmt *preset = query_start(db, users, ARGS(column_int(row, PK)), err);
	enum query_step step = query_step(preset, err);
	struct id id = id_from(column_text(row, ID));

	if (step == QUERY_ROW)
		return fail_code(err, ERR_CONFLICT, "provider_in_use",
				 "The preset %s uses this provider. Archive it first.",
				 column_text(preset, 0));
	return step == QUERY_DONE && set_key(db, id.text, NULL, err) &&
	       query_run(db, remove, ARGS(id.text), err);
}
