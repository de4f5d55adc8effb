/* trial.h - finding out whether a place can hold blobs, by storing a small one there. */
#pragma once

#include "base/error.h"

/* Writes a CheckReport. `handle` names a storage connection, or is NULL for the local disk. */
bool trial_report(const char *handle, GString *out, struct error *err);
/* The same trial, for a connection that has been failing. */
bool trial_recheck(int64_t connection_pk, struct error *err);
