/* mime.h - media types, by the names of files. */
#pragma once

#include <stdbool.h>

#define MIME_UNKNOWN "application/octet-stream"

const char *mime_type_of_name(const char *name);
/* Whether it is TYPE/SUBTYPE and no more, and so fit for a header. */
bool mime_is_valid(const char *type);
