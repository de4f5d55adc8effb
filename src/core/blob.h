/*
 * blob.h - bytes that are too many for the database, each a file that never changes.
 *
 * A blob is on disk before the row that names it. Tables that refer to one count that in its
 * `refs`, by triggers, and the runner removes one that nothing refers to, or that got no row.
 */
#pragma once

#include <nettle/sha2.h>

#include "base/id.h"
#include "store/query.h"

struct digest {
	char hex[2 * SHA256_DIGEST_SIZE + 1];
};

/* Finishes a hash, and leaves it ready for the next. */
struct digest digest_take(struct sha256_ctx *hash);

struct blob {
	int64_t pk;
	struct id name;
	int64_t size;
	struct digest sha256;
	int64_t remote_pk; /* of the storage connection that has a copy, or 0 */
};

/* Zeroed, it is closed. */
struct blob_writer {
	struct blob blob; /* `size` is what has been written so far */
	struct sha256_ctx hash;
	int fd;
};

/* These four are slow, and belong outside any transaction. */
bool blob_writer_open(struct blob_writer *writer, struct error *err);
bool blob_write(struct blob_writer *writer, const void *bytes, size_t size, struct error *err);
bool blob_write_range(struct blob_writer *writer, int fd, int64_t offset, int64_t size,
		      struct error *err);
/* Syncs the file, and fills blob.sha256. */
bool blob_writer_finish(struct blob_writer *writer, struct error *err);
/* The same for an array of them, which share their waits for the disk. */
bool blob_writers_finish(struct blob_writer *writers, size_t count, struct error *err);

/* Gives a finished blob its row and blob.pk. The same transaction has to refer to it. */
bool blob_insert(struct db *db, struct blob_writer *writer, struct error *err);
/* Removes the file, unless it was given a row. */
void blob_writer_clear(struct blob_writer *writer);
#define auto_blob_writer __attribute__((cleanup(blob_writer_clear)))

bool blob_load(struct db *db, int64_t pk, struct blob *out, struct error *err);
/* The caller owns it. */
char *blob_path(const char *name);
/*
 * Opens the local file to read it. It is ERR_NOT_FOUND if there is no copy anywhere. A handler
 * passes on the error for one that is only in S3: the blob is then fetched, and it is called again.
 */
bool blob_open(const struct blob *blob, int *out, struct error *err);
/* The key of the blob, if that is why blob_open() failed. Else 0. */
int64_t blob_to_fetch(const struct error *err);
/* Appends exactly `size` bytes of an open blob. */
bool blob_read_range(int fd, int64_t offset, size_t size, GString *out, struct error *err);
