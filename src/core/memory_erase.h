/*
 * memory_erase.h - making sure that what was redacted, or was in a deleted store, leaves the disk.
 *
 * SQLite zeroes what a row no longer holds, but its log keeps the earlier pages. So each erasure
 * is a row, which stays until the runner has emptied the log.
 */
#pragma once

#include "store/query.h"

/* `id` is that of a redacted version or of a deleted store. */
bool memory_erase_request(struct db *db, const char *id, struct error *err);
/* The latest erasure that is still to be finished, or 0. */
bool memory_erase_latest(struct db *db, int64_t *out, struct error *err);
/* Removes a few of the rows of deleted stores, so that no transaction is long. */
bool memory_erase_some(struct db *db, bool *done, struct error *err);
/* Once the log has been emptied. */
bool memory_erase_finish(struct db *db, int64_t latest, struct error *err);
