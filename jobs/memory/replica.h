/*
 * replica.h - a store's directory in a sandbox, and what is known of it.
 *
 * A copy says what a file held when it last agreed with the store. That tells which side has
 * changed since, so it is stored, in the transaction that saves the file.
 */
#pragma once

#include "core/memory.h"
#include "jobs/sandbox/transfer.h"

#define REPLICA_BEHIND (-1) /* a head that no store has */

struct copy {
	char *path;
	struct id memory_id; /* empty if the file is no memory's, and is to be removed */
	struct memory_hash sha256;
	int64_t stamp; /* see struct tree_entry */
};

struct replica {
	int64_t pk; /* of the session's resource */
	struct id store_id;
	char *slug, *root; /* its name, and its whole path in the sandbox */
	bool is_writable;
	GString *notes; /* borrowed: what the model has yet to be told */

	GHashTable *copies;  /* by path; NULL until they are loaded */
	GHashTable *unsaved; /* the paths whose copies the database does not know as they are */
	GHashTable *refused; /* the paths of what cannot be stored, and how each looked */
	/* The paths that a pull has changed and the model is yet to hear of, and their old hashes.
	 */
	GHashTable *unseen;
	int64_t head; /* of the store, when the directory last had all of it */
	/*
	 * The directory has been in step since this turn took its sandbox. Only then is a missing
	 * file known to be the agent's doing, rather than that of a crash or of a lost disk.
	 */
	bool is_watched;
};

/* From a row of memory_mount_scan(). */
struct replica *replica_new(sqlite3_stmt *row, GString *notes);
void replica_free(struct replica *replica);

/* Does nothing if the copies are loaded. */
bool replica_load(struct replica *replica, struct error *err);
/* Drops all that is not in the database, as after a transaction that failed. */
void replica_forget(struct replica *replica);
/* Within a write transaction, and in one of its own. */
bool replica_save_in(struct replica *replica, struct db *db, struct error *err);
bool replica_save(struct replica *replica, struct error *err);

/* The arguments may belong to the copy that is replaced or dropped. */
void replica_set_copy(struct replica *replica, const char *path, const char *memory_id,
		      const char *sha256, int64_t stamp);
void replica_drop_copy(struct replica *replica, const char *path);
/* Whether what is at `path`, or above it, was refused. Such a place is left alone. */
bool replica_is_shadowed(const struct replica *replica, const char *path);

/* Adds a line about `path`, which may be any bytes, to the notes. */
void replica_note(const struct replica *replica, const char *path, const char *fmt, ...)
	G_GNUC_PRINTF(3, 4);
