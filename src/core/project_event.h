/* project_event.h - what happens to a project as a whole. These carry ids and numbers only. */
#pragma once

#include "core/page.h"

extern const struct listing project_event_listing; /* within a project */

/* `members` is a JSON object with the event's own. */
bool project_event_append(struct db *db, int64_t project, const char *type, const char *members,
			  struct error *err);
