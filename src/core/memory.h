/*
 * memory.h - a text at a path in a store.
 *
 * The paths of a store always form a tree of files: none is the ancestor of another. Every real
 * change adds one version. A change that is refused has written nothing, so its transaction may
 * go on.
 */
#pragma once

#include "core/memory_path.h"
#include "core/memory_version.h"

enum { MEMORY_MAX_COUNT = 2000 };

struct memory {
	int64_t pk; /* 0 if there is none */
	struct id id;
	char path[MEMORY_PATH_MAX_BYTES + 1];
	int64_t version_pk;
	struct memory_hash sha256;
};

/* For these three, finding nothing is no error. */
bool memory_by_id(struct db *db, int64_t store_pk, const char *id, struct memory *out,
		  struct error *err);
bool memory_by_path(struct db *db, int64_t store_pk, const char *path, struct memory *out,
		    struct error *err);
/* One at `path`, above it or below it, other than `except_pk`. */
bool memory_in_the_way(struct db *db, int64_t store_pk, const char *path, int64_t except_pk,
		       struct memory *out, struct error *err);

/* These two fail with ERR_PATH_TAKEN if a memory is in the way. */
bool memory_create(const struct memory_author *author, const char *path,
		   const struct memory_content *content, struct memory *out, struct error *err);
/* A `path` or `content` of NULL stays as it is. *memory is brought up to date. */
bool memory_update(const struct memory_author *author, struct memory *memory, const char *path,
		   const struct memory_content *content, struct error *err);
bool memory_delete(const struct memory_author *author, const struct memory *memory,
		   struct error *err);
/* Whether memory_update() would change nothing. */
bool memory_already_is(const struct memory *memory, const char *path,
		       const struct memory_content *content);
