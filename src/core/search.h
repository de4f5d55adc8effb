/*
 * search.h - finding text in a project's sessions, newest first.
 *
 * It reads what search_index.h has written, which may be a moment behind. A deleted session is
 * left out at once.
 */
#pragma once

#include "core/page.h"

extern const struct field search_query[];

/* Writes a page of results. `query` has been validated, and gains a member. */
bool search_write(struct db *db, int64_t project, json_object *query, GString *out,
		  struct error *err);
