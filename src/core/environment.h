/* environment.h - the kind of sandbox that a session gets. */
#pragma once

#include "core/page.h"

#define ENVIRONMENT_DEFAULT_ID "env_default"

extern const struct field environment_create_fields[];
extern const struct field environment_update_fields[];
extern const struct listing environment_listing; /* within a project */

bool environment_write(struct db *db, int64_t project, const char *id, GString *out,
		       struct error *err);
/* The key of an environment that takes new sessions. */
bool environment_find_active(struct db *db, int64_t project, const char *id, int64_t *pk,
			     struct error *err);

/* `body` and `patch` have been validated by the tables above. */
bool environment_create(struct db *db, int64_t project, const char *id, json_object *body,
			struct error *err);
bool environment_update(struct db *db, int64_t project, const char *id, json_object *patch,
			struct error *err);
bool environment_archive(struct db *db, int64_t project, const char *id, struct error *err);
bool environment_delete(struct db *db, int64_t project, const char *id, struct error *err);
