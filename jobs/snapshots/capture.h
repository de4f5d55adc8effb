/* capture.h - recording a workspace. Only files whose stamps have changed are read. */
#pragma once

#include "jobs/snapshots/take.h"

/* Safe to repeat. The caller then saves the snapshot as finished. */
bool capture_workspace(struct take *take, struct error *err);
