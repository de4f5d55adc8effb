/* restore.h - making a workspace what it was in an earlier generation. */
#pragma once

#include "jobs/snapshots/take.h"

/*
 * Puts back the snapshot's source. All that is needed is checked before anything is touched, and
 * from then on the snapshot is on disk as torn. Safe to repeat.
 */
bool restore_workspace(struct take *take, struct error *err);
