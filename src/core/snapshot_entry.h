/*
 * snapshot_entry.h - the files, directories and links of a snapshot.
 *
 * A row serves every generation in which its entry stayed the same. Names are any bytes, so they
 * are stored and shown spelled: \\ for a backslash, and \xNN for a byte that is not UTF-8.
 */
#pragma once

#include "core/blob.h"
#include "core/snapshot.h"

/* Rows of the session `session` that belong to `generation`; both are SQL. */
#define SNAPSHOT_ENTRY_IN(session, generation)                                                     \
	" session_pk = " session " AND born <= " generation " AND ifnull(died > " generation       \
	", TRUE)"

/* Within a snapshot. The query's `directory` is missing, empty, or ends with a slash. */
extern const struct listing snapshot_entry_listing;

/* The caller owns both results. */
char *snapshot_spell(const char *bytes);
char *snapshot_unspell(const char *spelled);

/* Where the bytes of a file are. All zeroes for an empty one. */
struct snapshot_content {
	int64_t pk, blob_pk, start, size;
	struct digest sha256;
	bool is_damaged;
};

bool snapshot_content_load(struct db *db, int64_t pk, struct snapshot_content *out,
			   struct error *err);
/* Whether its blob, open as `fd`, has it with the right hash. Appends it to `bytes`, if given. */
bool snapshot_content_verify(const struct snapshot_content *content, int fd, GString *bytes);
/* Of the file at `path`. */
bool snapshot_content_find(struct db *db, const struct snapshot *snapshot, const char *path,
			   struct snapshot_content *out, struct error *err);
/* Fails unless there is a directory at `path`. */
bool snapshot_check_directory(struct db *db, const struct snapshot *snapshot, const char *path,
			      struct error *err);
