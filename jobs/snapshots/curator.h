/*
 * curator.h - gives each session that has pending snapshots a thread, beside that of its turns.
 *
 * A turn takes its sandbox only once none is pending, and none is asked for until it leaves. So
 * the two never want the sandbox at once, and a turn without tools never waits.
 */
#pragma once

#include "jobs/wakeup.h"
#include "store/query.h"

void curator_init(void);
/* Never blocks. Safe to repeat, and for a session that has nothing pending. */
void curator_wake(int64_t session_pk);
/* Finds what hints did not bring. */
bool curator_poll(struct db *db, struct error *err);

/* Blocks until the session has none pending. Fails if it is cancelled first. */
bool curator_await(int64_t session_pk, struct wakeup *wakeup, struct error *err);
/*
 * The same, and brings back the files of a sandbox that has none. If they cannot be had, it is
 * ERR_CONFLICT, and no tool may run.
 */
bool curator_await_workspace(int64_t thread_pk, int64_t session_pk, const char *session_id,
			     struct wakeup *wakeup, struct error *err);
/* For a session that is deleted: drops what is pending, and waits for what was under way. */
bool curator_dismiss(int64_t session_pk, struct wakeup *wakeup, struct error *err);
