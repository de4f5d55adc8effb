/*
 * budget.h - daily and monthly limits on what a project, an agent or an API key spends.
 *
 * They are checked, with a session's own, in the transaction that opens a model request. So only
 * requests that are in flight when one is reached can go past it.
 */
#pragma once

#include "core/thread.h"

extern const struct field budget_create_fields[], budget_update_fields[];
extern const struct listing budget_listing; /* within a project */

bool budget_write(struct db *db, int64_t project, const char *id, GString *out, struct error *err);
bool budget_create(struct db *db, int64_t project, const char *id, json_object *body,
		   struct error *err);
/* These three let paused turns try again. */
bool budget_update(struct db *db, int64_t project, const char *id, json_object *patch,
		   struct error *err);
bool budget_delete(struct db *db, int64_t project, const char *id, struct error *err);
bool budget_forget_key(struct db *db, const char *api_key_id, struct error *err);

/* How a thread stands with all the budgets that it is under, its session's included. */
struct allowance {
	bool is_limited;
	struct id reached; /* the id of a budget, or of the session, that is used up; or empty */
	int64_t renewed_at_ms; /* when that starts afresh; INT64_MAX for never */
};

bool budget_check(const struct thread *thread, struct allowance *out, struct error *err);
/* After a charge: appends a project event for each threshold or limit that it has passed. */
bool budget_announce(const struct thread *thread, struct error *err);
