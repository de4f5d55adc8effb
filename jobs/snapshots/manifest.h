/* manifest.h - all the entries of a generation, in memory. */
#pragma once

#include <sys/types.h>

#include "core/snapshot_entry.h"

/* As a generation: what was last seen of the workspace, even by a snapshot that was cut short. */
#define MANIFEST_LAST_SEEN INT64_MAX

struct entry {
	int64_t pk, content_pk;
	const char *path, *target; /* spelled; the target is empty but for a link */
	mode_t mode;
	int64_t size, mtime_ms, stamp;
	bool is_unreadable;
	bool is_in_place; /* for the caller: the workspace has it */
};

/* A table of struct entry, by path. The caller owns *out. */
bool manifest_load(int64_t session_pk, int64_t generation, GHashTable **out, struct error *err);
