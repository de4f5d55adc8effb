/*
 * mirror.h - the chores that keep buckets in step with the table of blobs.
 *
 * They are apart so that a store that is down holds up only what needs it.
 */
#pragma once

#include "jobs/chore.h"

/* Copies local blobs to the connection that the settings choose. */
extern const struct chore mirror_upload_chore;
/* Deletes the objects of blobs that are gone. */
extern const struct chore mirror_delete_chore;
/* Tries a failing connection that has no other work to show that it has healed. */
extern const struct chore mirror_recheck_chore;
