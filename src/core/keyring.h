/*
 * keyring.h - the keys that secrets are sealed with.
 *
 * They come from KEYRING_VARIABLE, or else from a file beside the database, and are never in the
 * database, which only names the one that is current. So a rotation takes effect with the commit
 * that seals every secret anew, and a crash leaves either key working.
 */
#pragma once

#include "base/seal.h"
#include "store/query.h"

#define KEYRING_VARIABLE "MANAGED_AGENTS_SECRET_KEY"

enum { KEYRING_MAX_KEYS = 64, KEYRING_MAX_TEXT_BYTES = 256 };

/* Lives in shared memory. It only grows, and only under the write lock. */
struct keyring {
	struct seal_key keys[KEYRING_MAX_KEYS];
	/* What each key that a rotation was given is made from, for keyring_export(). */
	char texts[KEYRING_MAX_KEYS][KEYRING_MAX_TEXT_BYTES + 1];
	atomic_uint count;
};

/* At start. Fails if secrets are sealed with a key that is not there, unless told to erase them. */
bool keyring_open(struct db *db, bool forget_secrets, struct error *err);
/* Fills the ring and fails as keyring_open() would, but writes nothing. */
bool keyring_try(struct db *db, struct error *err);
/* Within a write. `text` is the variable's next value, or NULL if the key is in the file. */
bool keyring_rotate(struct db *db, const char *text, GString *report, struct error *err);
/* Fails if the next start would not find the current key. */
bool keyring_check_stored(struct db *db, struct error *err);
/* Before the server runs itself again: brings the variable up to date with rotations. */
void keyring_export(struct db *db);
bool keyring_current(struct db *db, const struct seal_key **out, struct error *err);
