/*
 * s3.h - blobs to and from an S3-compatible store, streamed and checked by their hash.
 *
 * A transfer reads the disk and hashes, which would hold up every model's stream on the shared I/O
 * thread. So a client has a connection of its own, and blocks its caller. What may pass is tried
 * three times. A failure of the store is ERR_UPSTREAM, and bytes that are lost or damaged are
 * ERR_NOT_FOUND.
 */
#pragma once

#include <curl/curl.h>

#include "core/blob.h"
#include "core/bucket.h"
#include "jobs/wakeup.h"

/* The most that S3 takes in one request. */
#define S3_MAX_OBJECT_BYTES ((int64_t)5 << 30)

/* Zeroed but for its bucket, it is ready. */
struct s3 {
	struct bucket bucket;
	const struct wakeup *wakeup; /* whose cancellation ends a transfer, or NULL */
	CURL *easy;
};

void s3_clear(struct s3 *s3);
#define auto_s3 __attribute__((cleanup(s3_clear)))

/* `fd` has the blob's bytes. If they are not what they were, nothing is stored. */
bool s3_put(struct s3 *s3, const struct blob *blob, int fd, struct error *err);
/* Opens `out`, and leaves it finished. */
bool s3_get(struct s3 *s3, const struct blob *blob, struct blob_writer *out, struct error *err);
/* An object that is not there is a success. */
bool s3_delete(struct s3 *s3, const char *name, struct error *err);
