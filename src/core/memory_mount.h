/*
 * memory_mount.h - a store as a resource of a session.
 *
 * It is attached when the session is created, and stays. Its name and description are as they
 * were then.
 */
#pragma once

#include "base/field.h"
#include "core/thread.h"

#define MEMORY_MOUNTS "/mnt/memory"

enum { MEMORY_MAX_MOUNTS = 8 };

extern const struct field memory_mount_fields[];

/* `resource` fits those fields. Call resource_publish() afterwards. */
bool memory_mount_add(struct thread *thread, json_object *resource, struct error *err);
/* Appends what a model has to know of its session's stores, if it has any. */
bool memory_mount_describe(const struct thread *thread, GString *out, struct error *err);

enum memory_mount_column { MOUNT_PK, MOUNT_STORE_ID, MOUNT_SLUG, MOUNT_IS_WRITABLE, MOUNT_BODY };
/* For an auto_stmt variable. */
sqlite3_stmt *memory_mount_scan(struct db *db, int64_t session_pk, struct error *err);

/* A number that changes with every change to the mounted store's memories. */
bool memory_mount_load_head(struct db *db, int64_t pk, int64_t *out, struct error *err);

enum memory_file_column {
	MEMORY_FILE_PATH,
	MEMORY_FILE_ID,
	MEMORY_FILE_SHA256,
	MEMORY_FILE_VERSION
};
/* The store's memories, of which a deleted store has none. For an auto_stmt variable. */
sqlite3_stmt *memory_mount_scan_files(struct db *db, int64_t pk, struct error *err);
