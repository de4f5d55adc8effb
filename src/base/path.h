/* path.h - relative paths that others have chosen. */
#pragma once

#include <stdbool.h>

/* Whether it names something below where it starts: it has no empty, . or .. part. */
bool path_stays_below(const char *path);
