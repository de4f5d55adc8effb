/*
 * seed.h - agents that are kept as files in the workspace's agents/ folder.
 *
 * A changed file makes a new version, unless the agent was also changed through the API: then
 * neither side is lost, and the conflict is reported. One bad file never holds up the rest.
 */
#pragma once

#include "store/db.h"

/* Reads and validates the files, outside any transaction. The caller owns the result. */
GPtrArray *seed_read(const char *directory);
/* Fails with the fault of the first file that would not load. */
bool seed_check(const char *directory, struct error *err);
/* Adds its members to the open reply of /v1/x/reload. With `force`, the file wins every conflict.
 */
bool seed_apply(struct db *db, int64_t project, const GPtrArray *seeds, bool force, GString *report,
		struct error *err);
