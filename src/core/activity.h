/* activity.h - a project's turns, added up by the hour in which they ended. */
#pragma once

#include "core/page.h"

/* Within a project. Its query has `interval`, which is "hour" or "day". */
extern const struct listing activity_listing;

/* For a turn that has just finished. */
bool activity_add_turn(struct db *db, int64_t project, int64_t run_pk, struct error *err);
