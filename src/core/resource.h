/*
 * resource.h - what a session has mounted in its sandbox.
 *
 * The session's row has a copy of their wire forms, so that listing sessions reads none of them.
 */
#pragma once

#include "core/file.h"

#define RESOURCE_UPLOADS "/mnt/session/uploads"
#define RESOURCE_ATTACHMENTS "attachments/" /* below that */

enum { RESOURCE_MAX_FILES = 500 };

/* One item of a new session's `resources`, and the body that adds one later. */
extern const struct field resource_item, resource_add_fields[];
extern const struct listing resource_listing; /* within a session */

/* `resources` is an array that resource_item has validated. */
bool resource_add_all(struct thread *thread, json_object *resources, struct error *err);
/* A `mount_path` of NULL is the file's id. Errors name the fields file_id and mount_path. */
bool resource_add_file(struct thread *thread, const char *file_id, const char *mount_path,
		       struct id *out, struct error *err);
/* Brings the session's copy up to date. Call it after any change to the table. */
bool resource_publish(struct thread *thread, struct error *err);

bool resource_write(const struct thread *thread, const char *id, GString *out, struct error *err);
bool resource_delete(struct thread *thread, const char *id, struct error *err);

/* It grows with every change, from 0 for a session that has never had a resource. */
bool resource_load_version(struct db *db, int64_t session_pk, int64_t *out, struct error *err);

enum resource_column { RESOURCE_PATH, RESOURCE_BLOB_PK, RESOURCE_SIZE };
/* Its files, with paths below RESOURCE_UPLOADS. For an auto_stmt variable. */
sqlite3_stmt *resource_scan_files(struct db *db, int64_t session_pk, struct error *err);
