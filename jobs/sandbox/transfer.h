/*
 * transfer.h - moving files in and out of a sandbox, through its tool server.
 *
 * This is how the runner touches whatever commands can write, in any backend. Paths are the
 * sandbox's own, absolute, and any bytes. No call may be running meanwhile.
 *
 * A failure is ERR_NOT_FOUND, ERR_TOO_LARGE for a limit, ERR_CONFLICT for something in the way, or
 * ERR_INVALID for anything else that the sandbox refuses. After ERR_UNAVAILABLE, or a failure of
 * the caller's own sink or source, the sandbox is no longer alive.
 */
#pragma once

#include <sys/types.h>

#include "jobs/sandbox/sandbox.h"

struct tree_entry {
	const char *path;   /* below the root: never absolute, and without an empty, . or .. part */
	const char *target; /* of a link, or else empty */
	mode_t mode;	    /* as st_mode, so of any type */
	int64_t size, mtime_ms;
	/* While this stays the same, so does the file. 0 if it has only just changed: look again.
	 */
	int64_t stamp;
	bool is_unreadable; /* a directory whose contents could not be listed */
};

/* An array of struct tree_entry, parents first. The caller owns *out. */
bool transfer_list(struct sandbox *box, const char *root, int64_t max_entries, GPtrArray **out,
		   struct error *err);

typedef bool transfer_sink(void *context, const char *bytes, size_t size, struct error *err);
/* For a struct blob_writer, and for a GString. */
transfer_sink transfer_to_blob, transfer_to_string;

/* Of a regular file. It may fail after some of it has come. */
bool transfer_get(struct sandbox *box, const char *path, int64_t max_bytes, transfer_sink *sink,
		  void *context, struct error *err);

struct transfer_source {
	const char *bytes; /* or if NULL, the range of `fd` from `offset` */
	int fd;
	int64_t offset, size;
	mode_t mode;
	int64_t mtime_ms; /* 0 for now */
};

/* These three make missing parents. The first replaces a file in one step. */
bool transfer_put(struct sandbox *box, const char *path, const struct transfer_source *source,
		  struct error *err);
/* Sets the mode of one that exists. */
bool transfer_make_directory(struct sandbox *box, const char *path, mode_t mode, struct error *err);
bool transfer_make_link(struct sandbox *box, const char *path, const char *target,
			struct error *err);
/* With all that is below it. Succeeds if there is nothing. */
bool transfer_remove(struct sandbox *box, const char *path, struct error *err);
