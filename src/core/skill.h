/*
 * skill.h - skills: a name, and versions that never change (skill_version.h).
 *
 * A skill is deleted when all its versions are. Its row stays, since pinned versions outlive it.
 */
#pragma once

#include "core/page.h"
#include "core/skill_package.h"

extern const struct listing skill_listing; /* within a project */

/* Does not find a deleted skill. */
bool skill_find(struct db *db, int64_t project, const char *id, int64_t *pk, struct error *err);
bool skill_write(struct db *db, int64_t project, const char *id, GString *out, struct error *err);
bool skill_count(struct db *db, int64_t project, int64_t *out, struct error *err);

/* With the package as its latest version. If the id is taken, that skill gets the version. */
bool skill_create(struct db *db, int64_t project, const char *id, const char *display_name,
		  struct skill_package *package, struct error *err);
bool skill_set_disabled(struct db *db, int64_t pk, bool is_disabled, struct error *err);
bool skill_delete(struct db *db, int64_t pk, struct error *err);
