/* input.h - text that a user hands a command in a file or a pipe. */
#pragma once

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A `path` of "-" is standard input. Leaves out a byte-order mark. The caller owns *out. */
bool input_read(const char *path, char **out, struct error *err);
