/*
 * snapshot.h - the generations of a session's /workspace.
 *
 * A generation is asked for as a pending row, and the runner works through a session's in order,
 * before it runs another tool there. One with a `source` is a restore: that generation is put
 * back, and what results is recorded like any other. So the latest is always the workspace as it
 * was last left. A row outlives its files, to tell what is no longer kept from what never was.
 */
#pragma once

#include "core/run.h"

#define SNAPSHOT_ROOT "/workspace"

enum {
	SNAPSHOT_MAX_ENTRIES = 250000,
	SNAPSHOT_MAX_PACKED_BYTES = 1 << 20, /* a larger file has a blob of its own */
};

enum snapshot_cause {
	SNAPSHOT_TURN,
	SNAPSHOT_REQUEST,
	SNAPSHOT_FORK,
	SNAPSHOT_BEFORE_RESTORE,
	SNAPSHOT_RESTORE,
	SNAPSHOT_RECOVERY, /* a restore into a sandbox that has no files */
};

enum snapshot_status {
	SNAPSHOT_PENDING,
	SNAPSHOT_COMPLETE,
	SNAPSHOT_PARTIAL,
	SNAPSHOT_FAILED,
	SNAPSHOT_EXPIRED,
	SNAPSHOT_SKIPPED, /* its environment takes none */
};

struct snapshot {
	int64_t pk; /* 0 if there is none */
	int64_t session_pk, generation, source;
	enum snapshot_cause cause;
	enum snapshot_status status;
	bool allows_loss;
	bool is_torn; /* the workspace is unfit for use until this restore, or another, succeeds */
	int64_t entries, size, new_size;
	char problem[sizeof(((struct error *)0)->message)]; /* why it is partial, or failed */
};

static inline bool snapshot_is_kept(const struct snapshot *snapshot)
{
	return snapshot->status == SNAPSHOT_COMPLETE || snapshot->status == SNAPSHOT_PARTIAL;
}

extern const struct listing snapshot_listing; /* within a session */

bool snapshot_write(struct db *db, int64_t pk, GString *out, struct error *err);
/* `name` is an id, a generation, or "latest", which is the newest that is kept or pending. */
bool snapshot_find(struct db *db, int64_t session_pk, const char *name, struct snapshot *out,
		   struct error *err);
/* Says why its files cannot be had, if they cannot. */
bool snapshot_check_kept(const struct snapshot *snapshot, struct error *err);

/* These three give a pk of 0 if there is none. */
bool snapshot_load_newest(struct db *db, int64_t session_pk, struct snapshot *out,
			  struct error *err);
bool snapshot_load_pending(struct db *db, int64_t session_pk, struct snapshot *out,
			   struct error *err);
/* The one that stands for the workspace as of the event `seq`, among those before `generation`. */
bool snapshot_load_as_of(struct db *db, int64_t session_pk, int64_t seq, int64_t generation,
			 struct snapshot *out, struct error *err);

/* For a turn that has used its sandbox, once it is saved as ended or waiting. */
bool snapshot_ask_after_turn(struct thread *thread, const struct run *turn, struct error *err);
/* A client's requests. A NULL `source` only records the workspace. */
bool snapshot_ask(struct thread *thread, const struct snapshot *source, bool allows_loss,
		  int64_t *pk, struct error *err);
/* For a sandbox that has no files, or torn ones. `source` need not be kept: then it will fail. */
bool snapshot_ask_for_recovery(struct thread *thread, const struct snapshot *source,
			       struct error *err);

/* It is ERR_STALE if it has ceased to be pending, as when its session is deleted. */
bool snapshot_save(struct db *db, const struct snapshot *snapshot, struct error *err);
/* Gives up a bounded part of all but the newest `keep`. Sets *done when no more is to go. */
bool snapshot_expire_some(struct db *db, int64_t session_pk, int64_t keep, bool *done,
			  struct error *err);
