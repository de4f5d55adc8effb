/* skills.h - a session's skills: named in its system prompt, and put in its sandbox. */
#pragma once

#include "jobs/tools/workbench.h"

/* Appends a paragraph that names those which are enabled, if any is. */
bool skills_announce(struct db *db, int64_t session_pk, GString *out, struct error *err);
/* Once in a turn. Copies nothing unless the shelf holds others than those which are enabled. */
bool skills_stock(struct workbench *workbench, struct error *err);
