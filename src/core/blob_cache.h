/*
 * blob_cache.h - the local copies of blobs that are also in S3, which may be dropped.
 *
 * The pool writes nothing to the database when it serves a blob, so the time of the last use is the
 * file's access time.
 */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* How long after a use a file is sure to be there still, for nginx to open it. */
enum { BLOB_CACHE_GRACE_MS = 3000 };

/* Notes a use of an open copy. Returns false if it has just been dropped. */
bool blob_cache_use(int fd);
/* Removes the file and gives 0, unless it was used after `since_ms`: then it gives that time. */
bool blob_cache_drop(const char *path, int64_t since_ms, int64_t *used_at_ms, struct error *err);
