/* evictor.h - the chore that keeps the local copies of blobs in S3 within the settings' size. */
#pragma once

#include "jobs/chore.h"

extern const struct chore evictor_chore;
