/*
 * skill_choice.h - the `skills` of an agent, resolved to versions.
 *
 * An agent pins the versions that it names by id, until it is archived. A session pins all that it
 * resolved at its start, until it is deleted. A `snapshot` is an agent's, and is not even
 * parsed if it has no skills.
 */
#pragma once

#include "core/agent.h"

/* Only checks. `agent` has no key if it is yet to be created. */
bool skill_choice_check(struct db *db, const struct agent *agent, const char *snapshot,
			struct error *err);
/* Only checks that the agent has a tool to read its skills with. */
bool skill_choice_check_tools(const char *snapshot, struct error *err);
bool skill_choice_pin_agent(struct db *db, const struct agent *agent, const char *snapshot,
			    struct error *err);
bool skill_choice_pin_session(struct db *db, const struct agent *agent, const char *snapshot,
			      int64_t session_pk, struct error *err);

enum { CHOSEN_VERSION_PK, CHOSEN_BLOB_PK, CHOSEN_NAME, CHOSEN_DESCRIPTION, CHOSEN_IS_DISABLED };
/* A session's skills, in those columns. For an auto_stmt variable. */
sqlite3_stmt *skill_choice_scan(struct db *db, int64_t session_pk, struct error *err);
