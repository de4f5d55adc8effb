/*
 * remote.h - the runner's use of a storage connection, and the status that follows from it.
 *
 * Call these with no ledger open.
 */
#pragma once

#include "jobs/net/s3.h"

/* Points `s3` at a connection as it now is. It keeps its socket, if that leads to the same place.
 */
bool remote_open(int64_t connection_pk, struct s3 *s3, struct error *err);
/* Shows the connection as failing, if `err` is a failure of the store. Returns false. */
bool remote_fail(int64_t connection_pk, struct error *err);
bool remote_note_working(int64_t connection_pk, struct error *err);
