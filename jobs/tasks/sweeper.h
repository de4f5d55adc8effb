/* sweeper.h - gives back the space of blobs that are no longer needed. */
#pragma once

#include "jobs/chore.h"

/* Expires files, and removes the blobs that nothing refers to. */
extern const struct chore sweeper_chore;
/* Once a day, removes what writers left that died before their commit. */
extern const struct chore sweeper_orphan_chore;
