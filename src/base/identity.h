/* identity.h - what a new child does before it runs something else. Safe after fork(). */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Gives up root for good, taking `id` as both user and group. Sets errno on failure. */
bool identity_become(uid_t id);
/*
 * Has `signal` sent when the parent's spawning thread ends, and exits if it already has. A
 * change of user undoes this, so it comes last.
 */
void identity_tie_to_parent(pid_t parent, int signal);
