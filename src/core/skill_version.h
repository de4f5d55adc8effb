/*
 * skill_version.h - the versions of a skill, and their files.
 *
 * A deleted version leaves the lists at once. It can be read by its id for as long as an agent or
 * a session pins it (skill_choice.h), and then the schema's triggers free it.
 */
#pragma once

#include "base/id.h"
#include "core/page.h"
#include "core/skill_package.h"

/* SQL for the key of the latest version of the skill `s`, which is NULL if it is deleted. */
#define SKILL_LATEST_PK                                                                            \
	"(SELECT max(pk) FROM skill_version WHERE skill_pk = s.pk AND NOT is_deleted)"

struct skill_version {
	int64_t pk, skill_pk, blob_pk, size_bytes, created_at_ms;
	bool is_deleted;
	struct id id;
	char name[SKILL_NAME_MAX_LENGTH + 1];
};

extern const struct listing skill_version_listing;	   /* within a skill */
extern const struct listing skill_version_session_listing; /* those that a session pins */
extern const struct listing skill_file_listing;		   /* within a version */

/* `id` may be "latest". */
bool skill_version_find(struct db *db, int64_t project, const char *skill_id, const char *id,
			struct skill_version *out, struct error *err);
bool skill_version_write(struct db *db, int64_t pk, GString *out, struct error *err);
/* An array of struct skill_file, which the caller owns. */
bool skill_version_load_files(struct db *db, int64_t pk, GArray **out, struct error *err);
/* Of one file. Its `path` is left NULL. */
bool skill_version_find_file(struct db *db, int64_t pk, const char *path, struct skill_file *out,
			     struct error *err);

/* The package is stored and finished. `pk` may be NULL. */
bool skill_version_add(struct db *db, int64_t skill_pk, struct skill_package *package, int64_t *pk,
		       struct error *err);
/* Refuses a skill's only version. */
bool skill_version_delete(struct db *db, const struct skill_version *version, struct error *err);
