/*
 * mounts.h - keeps a session's memory stores and their directories in step, during a turn.
 *
 * Others' changes come in before each batch of calls, and the agent's go out after it, before
 * its results are recorded. Whatever goes wrong with a store is a note for the model.
 */
#pragma once

#include "jobs/tools/workbench.h"

/* These three are called from furnish.h's points of the same names. */
bool memory_mounts_before_start(struct workbench *workbench, struct error *err);
bool memory_mounts_before_calls(struct workbench *workbench, struct error *err);
void memory_mounts_after_calls(struct workbench *workbench, GString *notes);

/* At a turn's end, saves what a background job or a call that a crash cut off has written. */
void memory_mounts_settle(struct workbench *workbench, GString *problems);
/* Accepts NULL. */
void memory_mounts_free(struct memory_mounts *mounts);
