/*
 * memory_store.h - a named set of memories, which sessions can share.
 *
 * Deleting a store only hides it. The runner erases what it held: see memory_erase.h.
 */
#pragma once

#include "base/id.h"
#include "core/page.h"

struct memory_store {
	int64_t pk;
	struct id id;
	bool is_archived;
};

extern const struct field memory_store_create_fields[], memory_store_update_fields[];
extern const struct listing memory_store_listing;

bool memory_store_find(struct db *db, int64_t project, const char *id, struct memory_store *out,
		       struct error *err);
/* Fails if the store is archived. */
bool memory_store_check_active(const struct memory_store *store, struct error *err);
bool memory_store_write(struct db *db, int64_t project, const char *id, GString *out,
			struct error *err);

/* `body` and `patch` have been validated. */
bool memory_store_create(struct db *db, int64_t project, const char *id, json_object *body,
			 struct error *err);
bool memory_store_update(struct db *db, int64_t project, const char *id, json_object *patch,
			 struct error *err);
bool memory_store_archive(struct db *db, int64_t project, const char *id, struct error *err);
bool memory_store_delete(struct db *db, int64_t project, const char *id, struct error *err);
