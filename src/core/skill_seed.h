/*
 * skill_seed.h - skills that are kept as folders in the workspace's skills/ folder.
 *
 * Each becomes skill_<name>, and gets a version whenever its files differ from those that were
 * last imported. One bad folder never holds up the rest.
 */
#pragma once

#include "store/db.h"

/*
 * Reads the folders and stores the bytes of those that changed, outside any transaction. With
 * `force`, a skill that was deleted counts as changed. The caller owns the result.
 */
GPtrArray *skill_seed_read(struct db *db, int64_t project, const char *directory, bool force);
/* Fails with the fault of the first folder that would not load. */
bool skill_seed_check(const char *directory, struct error *err);
/* Adds its members to the open reply of /v1/x/reload. */
bool skill_seed_apply(struct db *db, int64_t project, const GPtrArray *seeds, GString *report,
		      struct error *err);
