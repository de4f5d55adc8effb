/* blobs.h - how the runner reads a blob. */
#pragma once

#include "core/blob.h"
#include "jobs/wakeup.h"

/* Fetches it from S3 if need be, so hold no ledger. The caller owns the descriptor. */
bool blobs_open(int64_t pk, struct wakeup *wakeup, int *out, struct error *err);
