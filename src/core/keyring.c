#include "core/keyring.h"

#include <string.h>
#include <sys/stat.h>

#include "base/emit.h"
#include "base/file.h"
#include "base/id.h"
#include "base/log.h"
#include "core/secret.h"
#include "core/stack.h"

enum { FILE_MAX_BYTES = 65536 };

static const char *variable(void)
{
	const char *text = g_getenv(KEYRING_VARIABLE);

	return text && *text ? text : NULL;
}

static const struct seal_key *find(const char *id)
{
	const struct keyring *ring = &stack.state->keyring;

	for (unsigned i = 0; i < ring->count; i++) {
		if (!g_strcmp0(ring->keys[i].id, id))
			return &ring->keys[i];
	}
	return NULL;
}

static bool add(const char *text, const struct seal_key **out, struct error *err)
{
	struct keyring *ring = &stack.state->keyring;
	struct seal_key key = seal_key_from_text(text);

	if (!find(key.id)) {
		if (ring->count == KEYRING_MAX_KEYS)
			return fail(err, ERR_INVALID, "%s holds too many keys.",
				    stack.workspace.keys);
		ring->keys[ring->count] = key;
		ring->count++;
	}
	*out = find(key.id);
	return true;
}

/* *out is NULL if the database names no key, or one that the ring lacks. */
static bool find_current(struct db *db, const struct seal_key **out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, "SELECT key_id FROM keyring", NULL, err);

	if (!query_find(stmt, "key ring", "1", err))
		return false;
	*out = find(column_text(stmt, 0));
	return true;
}

bool keyring_current(struct db *db, const struct seal_key **out, struct error *err)
{
	return find_current(db, out, err) &&
	       (*out || fail(err, ERR_INTERNAL, "The key ring lacks the current key."));
}

/* One key a line. The caller owns the list. */
static bool read_file(char ***out, struct error *err)
{
	const char *path = stack.workspace.keys;
	g_autoptr(GString) text = g_string_new(NULL);

	if (g_file_test(path, G_FILE_TEST_EXISTS) && !file_read(path, FILE_MAX_BYTES, text, err))
		return fail_within(err, "%s ", path);
	*out = g_strsplit_set(g_strstrip(text->str), "\r\n", -1);
	return true;
}

static bool write_file(const GString *text, struct error *err)
{
	return file_write_durably(stack.workspace.keys, text->str, S_IRUSR | S_IWUSR, err);
}

/* The earlier keys stay, since the commit that left the last of them may not be on disk yet. */
static bool append_to_file(const char *added, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_auto(GStrv) lines = NULL;

	if (!read_file(&lines, err))
		return false;
	for (char **line = lines; *line; line++)
		g_string_append_printf(text, "%s\n", *line);
	g_string_append_printf(text, "%s\n", added);
	return write_file(text, err);
}

/* Earlier keys go only once nothing on disk can need them. */
static bool prune_file(struct db *db, const struct seal_key *kept, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_auto(GStrv) lines = NULL;

	if (!read_file(&lines, err))
		return false;
	if (g_strv_length(lines) <= (variable() ? 0 : 1))
		return true;
	db_await_durable(db);
	for (char **line = lines; *line; line++) {
		if (find(seal_key_from_text(*line).id) == kept)
			g_string_printf(text, "%s\n", *line);
	}
	return write_file(text, err);
}

/* With no `text` it makes a key, which is on disk before anything is sealed with it. */
static bool replace(struct db *db, const struct seal_key *old, const char *text,
		    const struct seal_key **out, struct error *err)
{
	struct id made = id_generate_secret("key");

	return add(text ?: made.text, out, err) && (text || append_to_file(made.text, err)) &&
	       (!old || secret_reseal_all(db, old, *out, err)) &&
	       query_run(db, "UPDATE keyring SET key_id = ?1", ARGS((const char *)(*out)->id), err);
}

static char *text_of(const struct seal_key *key)
{
	struct keyring *ring = &stack.state->keyring;

	return ring->texts[key - ring->keys];
}

void keyring_export(struct db *db)
{
	struct error err;
	auto_txn struct db *txn = db_begin_read(db, &err);
	const struct seal_key *key;

	if (txn && keyring_current(txn, &key, &err) && *text_of(key))
		g_setenv(KEYRING_VARIABLE, text_of(key), true);
}

bool keyring_check_stored(struct db *db, struct error *err)
{
	const struct seal_key *key;
	g_auto(GStrv) lines = NULL;

	if (variable())
		return true;
	if (!keyring_current(db, &key, err) || !read_file(&lines, err))
		return false;
	for (char **line = lines; *line; line++) {
		if (find(seal_key_from_text(*line).id) == key)
			return true;
	}
	return fail(
		err, ERR_INVALID,
		"secrets.key lacks the current key. Put it back, or run `managed-agents secrets rotate`.");
}

bool keyring_rotate(struct db *db, const char *text, GString *report, struct error *err)
{
	const struct seal_key *old, *new;

	if (variable() && !text)
		return fail_field(err, "secret_key",
				  "is required: it is the next value of " KEYRING_VARIABLE ".");
	if (!variable() && text)
		return fail_field(err, "secret_key",
				  "is only for a server with " KEYRING_VARIABLE " set.");
	if (text && strlen(text) > KEYRING_MAX_TEXT_BYTES)
		return fail_field(err, "secret_key", "must be at most %d bytes.",
				  KEYRING_MAX_TEXT_BYTES);
	/* The next start needs room for all that the file holds, and for the variable. */
	if (stack.state->keyring.count >= KEYRING_MAX_KEYS - 1)
		return fail(err, ERR_CONFLICT, "Restart the server before it takes another key.");
	if (!keyring_current(db, &old, err) || !replace(db, old, text, &new, err))
		return false;
	if (text)
		g_strlcpy(text_of(new), text, KEYRING_MAX_TEXT_BYTES + 1);
	emit_object(report, NULL);
	emit_text(report, "type", "key_ring");
	emit_text(report, "key_id", new->id);
	emit_text(report, "source", text ? "environment" : "file");
	emit_object_end(report);
	return true;
}

static bool fail_key_is_lost(struct error *err)
{
	return fail(
		err, ERR_INVALID,
		"This workspace's secrets are sealed with a key that is not here. Set " KEYRING_VARIABLE
		" to the value that it had, or put back %s. If the key is lost, start with "
		"--forget-secrets and enter the secrets again.",
		stack.workspace.keys);
}

static bool settle(struct db *db, bool forget_secrets, const struct seal_key **out,
		   struct error *err)
{
	const struct seal_key *wanted = NULL;
	bool has_secrets;

	if ((variable() && !add(variable(), &wanted, err)) || !find_current(db, out, err) ||
	    !secret_any(db, &has_secrets, err))
		return false;
	if (*out && (!wanted || wanted == *out))
		return true;
	if (!*out && has_secrets && !forget_secrets)
		return fail_key_is_lost(err);
	if (has_secrets)
		log_warn(*out ? "The secrets are now sealed with " KEYRING_VARIABLE ". Keep it set."
			      : "The secrets that could not be opened are erased.");
	return (*out || secret_erase_all(db, err)) && replace(db, *out, variable(), out, err);
}

static bool add_file(struct error *err)
{
	const struct seal_key *key;
	g_auto(GStrv) lines = NULL;

	if (!read_file(&lines, err))
		return false;
	for (char **line = lines; *line; line++) {
		if (**line && !add(*line, &key, err))
			return false;
	}
	return true;
}

bool keyring_open(struct db *db, bool forget_secrets, struct error *err)
{
	auto_txn struct db *txn = db_begin_write(db, err);
	const struct seal_key *key;

	if (!txn || !add_file(err) || !settle(txn, forget_secrets, &key, err) ||
	    !db_commit(txn, err))
		return false;
	return prune_file(db, key, err);
}

bool keyring_try(struct db *db, struct error *err)
{
	const struct seal_key *key;
	bool has_secrets;

	if (!add_file(err) || (variable() && !add(variable(), &key, err)) ||
	    !find_current(db, &key, err) || !secret_any(db, &has_secrets, err))
		return false;
	return key || !has_secrets || fail_key_is_lost(err);
}
