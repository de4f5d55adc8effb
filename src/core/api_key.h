/* api_key.h - keys to the API. Only their hashes are stored. */
#pragma once

#include "base/id.h"
#include "core/page.h"

#define API_KEY_VARIABLE "MANAGED_AGENTS_API_KEY"

struct api_key {
	int64_t pk;
	int64_t project;
};

extern const struct listing api_key_listing; /* within a project */

/* The server asks for a key from the moment that one exists. */
bool api_key_any(struct db *db, bool *out, struct error *err);
bool api_key_authenticate(struct db *db, const char *secret, struct api_key *out,
			  struct error *err);
/* Whether what was let in with this key, or for 0 without one, may stay. */
bool api_key_still_admits(struct db *db, int64_t pk, bool *out, struct error *err);

/* Writes the key with its secret, which can never be read again. */
bool api_key_create(struct db *db, int64_t project, const char *name, GString *out,
		    struct error *err);
bool api_key_delete(struct db *db, int64_t project, const char *id, struct error *err);
/* Makes the keys that come from API_KEY_VARIABLE exactly those that it now lists. */
bool api_key_import_environment(struct db *db, int64_t project, struct error *err);
/* The caller owns *out. */
bool api_key_load_name(struct db *db, int64_t pk, char **out, struct error *err);
