/* eraser.h - finishes the erasures of core/memory_erase.h. */
#pragma once

#include "jobs/chore.h"

extern const struct chore eraser_chore;
