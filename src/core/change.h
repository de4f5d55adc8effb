/*
 * change.h - a project's log of what has changed: ids and states, never content.
 *
 * It tells a client what to read again. Only the latest entries are kept, and a reader who has
 * fallen behind them is told to read everything.
 */
#pragma once

#include "store/query.h"

/* A cursor for a reader who has seen nothing. */
#define CHANGE_NO_CURSOR INT64_MAX

/* `id` and `status` may be NULL. After the commit, call notice_changed(). */
bool change_append(struct db *db, int64_t project, const char *resource, const char *id,
		   const char *status, struct error *err);
/* The entries above `seq`, in the columns of event_scan(). For an auto_stmt variable. */
sqlite3_stmt *change_scan(struct db *db, int64_t project, int64_t seq, struct error *err);
