/*
 * merge.h - what becomes of one change that an agent has made to a store's directory.
 *
 * If the store has changed in the same place, both sides are kept and the model is told. The
 * copies are left so that the next pull puts the directory right.
 */
#pragma once

#include "jobs/ledger.h"
#include "jobs/memory/replica.h"

/* A write transaction. */
struct merge {
	struct ledger ledger;
	struct replica *replica;
	struct memory_author author;
	int64_t head; /* at its beginning */
};

bool merge_begin(struct merge *merge, struct replica *replica, int64_t thread_pk,
		 struct error *err);
bool merge_commit(struct merge *merge, struct error *err);
void merge_clear(struct merge *merge);
#define auto_merge __attribute__((cleanup(merge_clear)))

/* After ERR_INVALID the store has refused the file, and the merge may go on. */
bool merge_write(struct merge *merge, const char *path, const struct memory_content *content,
		 int64_t stamp, struct error *err);
/* These two drop `copy`. */
bool merge_deletion(struct merge *merge, const struct copy *copy, struct error *err);
/* One that the store does not allow is a deletion, and leaves the new file to be written. */
bool merge_rename(struct merge *merge, const struct copy *copy, const char *path,
		  struct error *err);
