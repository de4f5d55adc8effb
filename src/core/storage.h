/*
 * storage.h - named connections to S3-compatible stores, which all projects share.
 *
 * Blobs remember their connection, so where it leads never changes: only its key does.
 * A `handle` is a connection's id or its name.
 */
#pragma once

#include "core/bucket.h"
#include "core/page.h"

/* For SQL: the key of the connection that the settings send blobs to, or NULL. */
#define STORAGE_CHOSEN_PK                                                                          \
	"(SELECT c.pk FROM storage_connection c CROSS JOIN settings"                               \
	" WHERE document ->> '$.storage.artifacts.options.connection' IN (c.id, c.name))"

/* For local copies of blobs that are in S3. */
enum { STORAGE_DEFAULT_CACHE_MIB = 10 << 10 };

extern const struct field storage_create_fields[], storage_rotate_fields[];
extern const struct listing storage_listing;

/* `body` fits the table of that name. */
bool storage_create(struct db *db, json_object *body, struct error *err);
bool storage_rotate(struct db *db, const char *handle, json_object *body, struct error *err);
/* Refused while it is chosen, or holds blobs. */
bool storage_remove(struct db *db, const char *handle, struct error *err);
bool storage_write(struct db *db, const char *handle, GString *out, struct error *err);

bool storage_find(struct db *db, const char *handle, int64_t *pk, struct error *err);
/* With the key unsealed. */
bool storage_connect(struct db *db, int64_t pk, struct bucket *out, struct error *err);
/* Checks `storage.artifacts`, which fits its table. Errors name fields of the whole document. */
bool storage_check_choice(struct db *db, json_object *artifacts, struct error *err);
