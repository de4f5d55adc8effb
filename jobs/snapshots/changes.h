/*
 * changes.h - how a workspace differs from what was last seen of it, on its way to the database.
 *
 * They go in batches, each with the pack of its new contents. Nothing shows them before their
 * snapshot is complete, and one that is cut short leaves them as a head start for the next try.
 */
#pragma once

#include "jobs/snapshots/manifest.h"
#include "jobs/snapshots/take.h"

struct change {
	int64_t old_pk;	      /* of the entry that was at this path, or 0 */
	struct entry entry;   /* what is there now; without a path if nothing is */
	struct digest sha256; /* empty if it has no content */
	int64_t start;	      /* of its content in the pack, or -1 if that is stored already */
};

struct changes {
	struct take *take;
	GArray *batch;
	GStringChunk *strings;
	GHashTable *packed; /* the hashes of the contents in `pack` */
	struct blob_writer pack;
};

struct changes changes_new(struct take *take);
void changes_clear(struct changes *changes);
#define auto_changes __attribute__((cleanup(changes_clear)))

/* Reads the file, and fills the size, the hash and the start. Errors are as for transfer_get(). */
bool changes_read_file(struct changes *changes, struct change *change, int64_t max_bytes,
		       struct error *err);
/* Copies it. An entry that proves to be as it was only gets its new stamp. */
bool changes_add(struct changes *changes, const struct change *change, struct error *err);
bool changes_flush(struct changes *changes, struct error *err);
