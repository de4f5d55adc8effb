/*
 * secret.h - values that the server has to use and nobody may read back.
 *
 * Each is sealed for its `owner`, so a row cannot be passed off as another. A reference such as
 * "${NAME}" is not secret: it is shown as written, and resolved in the server's environment.
 */
#pragma once

#include "base/seal.h"
#include "store/query.h"

/* How a stored secret is shown. Written back, it means "keep it". */
#define SECRET_MASK "********"

/* A `text` of NULL erases it. */
bool secret_store(struct db *db, const char *owner, const char *text, struct error *err);
/* The caller owns *out, which is NULL if there is none. */
bool secret_load(struct db *db, const char *owner, char **out, struct error *err);

/* What may be shown of a key. */
struct secret_label {
	const char *shown;    /* the mask, or the reference, or NULL for no key */
	char fingerprint[13]; /* the start of its SHA-256, if it is masked */
};

/* Stores the value of `field`, unless that is a reference. A `key` of NULL erases it. */
bool secret_store_key(struct db *db, const char *owner, const char *field, const char *key,
		      struct secret_label *out, struct error *err);

bool secret_is_reference(const char *text);
/*
 * Replaces each ${NAME} in the value of `field`. The caller owns *out, which is NULL if nothing
 * is left. A name that is not set fails with the rule "missing_env".
 */
bool secret_expand(const char *field, const char *text, char **out, struct error *err);

/* For the key ring. */
bool secret_any(struct db *db, bool *out, struct error *err);
bool secret_erase_all(struct db *db, struct error *err);
bool secret_reseal_all(struct db *db, const struct seal_key *old, const struct seal_key *new,
		       struct error *err);
