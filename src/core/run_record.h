/* run_record.h - runs as clients see them. They carry ids and numbers, never content. */
#pragma once

#include "core/page.h"

/* Within a project. The second needs the query parameter session_id. */
extern const struct listing run_listing, run_unfinished_listing, run_by_session_listing;

bool run_write(struct db *db, int64_t project, const char *id, GString *out, struct error *err);
