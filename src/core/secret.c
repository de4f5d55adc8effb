#include "core/secret.h"

#include <string.h>

#include "core/keyring.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static bool put(struct db *db, const struct seal_key *key, const char *owner, const char *text,
		struct error *err)
{
	static const char sql[] =
		"INSERT INTO secret (owner, sealed) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sealed = ?2";
	g_autofree char *sealed = seal_text(key, owner, text);

	return query_run(db, sql, ARGS(owner, sealed), err);
}

static bool open_sealed(const struct seal_key *key, const char *owner, const char *sealed,
			char **out, struct error *err)
{
	*out = seal_open(key, owner, sealed);
	return *out ||
	       fail(err, ERR_INVALID, "The secret of %s is damaged. Enter it again.", owner);
}

bool secret_store(struct db *db, const char *owner, const char *text, struct error *err)
{
	const struct seal_key *key;

	if (!text)
		return query_run(db, "DELETE FROM secret WHERE owner = ?1", ARGS(owner), err);
	return keyring_current(db, &key, err) && put(db, key, owner, text, err);
}

bool secret_store_key(struct db *db, const char *owner, const char *field, const char *key,
		      struct secret_label *out, struct error *err)
{
	const char *literal = key && !secret_is_reference(key) ? key : NULL;
	g_autofree char *hash =
		literal ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, literal, -1) : NULL;

	if (!g_strcmp0(key, SECRET_MASK))
		return fail_field(err, field,
				  "is the mask that is shown for a key, and not a key.");
	out->shown = literal ? SECRET_MASK : key;
	g_strlcpy(out->fingerprint, hash ?: "", sizeof(out->fingerprint));
	return secret_store(db, owner, literal, err);
}

bool secret_load(struct db *db, const char *owner, char **out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt =
		query_start(db, "SELECT sealed FROM secret WHERE owner = ?1", ARGS(owner), err);
	enum query_step step = query_step(stmt, err);
	const struct seal_key *key;

	if (step == QUERY_ROW)
		return keyring_current(db, &key, err) &&
		       open_sealed(key, owner, column_text(stmt, 0), out, err);
	*out = NULL;
	return step == QUERY_DONE;
}

bool secret_any(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, "SELECT 1 FROM secret", NULL, out, err);
}

bool secret_erase_all(struct db *db, struct error *err)
{
	return query_run(db, "DELETE FROM secret", NULL, err);
}

bool secret_reseal_all(struct db *db, const struct seal_key *old, const struct seal_key *new,
		       struct error *err)
{
	/* From a copy, since a scan may meet a row again that was changed under it. */
	static const char sql[] =
		"WITH copy AS MATERIALIZED (SELECT owner, sealed FROM secret) SELECT * FROM copy";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, NULL, err);
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		g_autofree char *text = NULL;

		if (!open_sealed(old, column_text(stmt, 0), column_text(stmt, 1), &text, err) ||
		    !put(db, new, column_text(stmt, 0), text, err))
			return false;
	}
	return step == QUERY_DONE;
}

bool secret_is_reference(const char *text)
{
	return g_str_has_prefix(text, "${") &&
	       !strcmp(text + 2 + strspn(text + 2, NAME_CHARACTERS), "}");
}

/* `at` is just after "${". */
static bool append_variable(GString *out, const char *field, const char *at, size_t length,
			    struct error *err)
{
	g_autofree char *name = g_strndup(at, length);
	const char *value = g_getenv(name);

	if (!length || at[length] != '}')
		return fail_field(err, field, "has a reference that is not written ${NAME}.");
	if (g_str_has_prefix(name, "MANAGED_AGENTS_"))
		return fail_field(err, field, "cannot refer to the server's own %s.", name);
	if (!value || !*value)
		return fail_rule(err, field, "missing_env",
				 "refers to ${%s}, which is not set where the server runs.", name);
	g_string_append(out, value);
	return true;
}

bool secret_expand(const char *field, const char *text, char **out, struct error *err)
{
	g_autoptr(GString) result = g_string_new(NULL);

	text = text ?: "";
	for (const char *start; (start = strstr(text, "${"));) {
		size_t length = strspn(start + 2, NAME_CHARACTERS);

		g_string_append_len(result, text, start - text);
		if (!append_variable(result, field, start + 2, length, err))
			return false;
		text = start + 2 + length + 1;
	}
	g_strstrip(g_string_append(result, text)->str);
	*out = *result->str ? g_strdup(result->str) : NULL;
	return true;
}
