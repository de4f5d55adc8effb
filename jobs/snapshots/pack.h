/*
 * pack.h - the blobs that hold the contents of snapshots' files.
 *
 * Small contents share one, so that they share a flush. A big one has its own.
 */
#pragma once

#include "core/snapshot_entry.h"
#include "jobs/chore.h"
#include "jobs/wakeup.h"

/* Gives a finished blob its rows. A `session_pk` of 0 is that of a session that is deleted. */
bool pack_insert(struct db *db, struct blob_writer *writer, int64_t session_pk, struct error *err);

/* Keeps the last blob open, since contents that are read together were written together. */
struct pack_reader {
	struct wakeup *wakeup;
	int64_t blob_pk; /* 0 while none is open */
	int fd;
};

void pack_reader_clear(struct pack_reader *reader);
#define auto_pack_reader __attribute__((cleanup(pack_reader_clear)))

/* Finds a content and opens its blob. It is ERR_NOT_FOUND if the blob has been lost. */
bool pack_seek(struct pack_reader *reader, int64_t content_pk, struct snapshot_content *out,
	       struct error *err);
/* Reads it through. One that has not its hash is marked, and is mended by the next copy seen. */
bool pack_check(struct pack_reader *reader, int64_t content_pk, bool *is_sound, struct error *err);

/* Rewrites packs that are half dead, or that hold dead bytes of a session that is deleted. */
extern const struct chore pack_chore;
