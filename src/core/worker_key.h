/* worker_key.h - the keys of an environment's self-hosted workers. Only their hashes are stored. */
#pragma once

#include "core/page.h"

extern const struct field worker_key_fields[];
extern const struct listing worker_key_listing; /* within an environment */

/* `body` has been validated. Writes the key with its secret, which can never be read again. */
bool worker_key_create(struct db *db, int64_t environment_pk, json_object *body, GString *out,
		       struct error *err);
/* Writes the key. One that is revoked already stays as it is. */
bool worker_key_revoke(struct db *db, int64_t environment_pk, const char *id, GString *out,
		       struct error *err);
bool worker_key_revoke_all(struct db *db, int64_t environment_pk, struct error *err);
