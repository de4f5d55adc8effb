/* work.h - carrying out a session's pending snapshots. */
#pragma once

#include "base/error.h"
#include "jobs/wakeup.h"

/*
 * Takes the oldest to its end, which may be that it has failed. *found is false if there is none.
 * It fails only if the database does. One thread at a time may work on a session.
 */
bool work_on_snapshot(int64_t session_pk, struct wakeup *wakeup, bool *found, struct error *err);
