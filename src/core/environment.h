/* environment.h - the kind of sandbox that a session gets. */
#pragma once

#include "core/backend.h"
#include "core/page.h"

#define ENVIRONMENT_DEFAULT_ID "env_default"

/* Where a session's tools run. */
struct environment_sandbox {
	const struct backend *backend;
	int64_t timeout_seconds; /* or 0, for that of the settings */
};

extern const struct field environment_create_fields[];
extern const struct field environment_update_fields[];
extern const struct listing environment_listing; /* within a project */

bool environment_write(struct db *db, int64_t project, const char *id, GString *out,
		       struct error *err);
bool environment_find(struct db *db, int64_t project, const char *id, int64_t *pk,
		      struct error *err);
/* The key of an environment that takes new sessions. */
bool environment_find_active(struct db *db, int64_t project, const char *id, int64_t *pk,
			     struct error *err);
bool environment_load_sandbox(struct db *db, int64_t session_pk, struct environment_sandbox *out,
			      struct error *err);

/* `body` and `patch` have been validated by the tables above. */
bool environment_create(struct db *db, int64_t project, const char *id, json_object *body,
			struct error *err);
bool environment_update(struct db *db, int64_t project, const char *id, json_object *patch,
			struct error *err);
/*
 * Makes env_<name> what config.yaml says, which has been checked. One of that id or name that was
 * made, changed or archived through the API stays as it is, with a warning if it differs.
 */
bool environment_import(struct db *db, int64_t project, const char *name, json_object *config,
			struct error *err);
/* Revokes its worker keys too. */
bool environment_archive(struct db *db, int64_t project, const char *id, struct error *err);
bool environment_delete(struct db *db, int64_t project, const char *id, struct error *err);
