/* tree.h - whole directory trees. No link is followed, and a failure sets errno. */
#pragma once

#include <stdbool.h>

/* Sends all that is below `root` as tree records, parents first. More than `limit` is EFBIG. */
bool tree_send(const char *root, long long limit);
/* Succeeds if there is nothing at `root`. */
bool tree_remove(const char *root);
