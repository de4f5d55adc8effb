/* memory_path.h - the names of memories, and of the directories that stores are mounted at. */
#pragma once

#include "base/error.h"

enum { MEMORY_PATH_MAX_BYTES = 1024, MEMORY_PATH_MAX_SEGMENTS = 20 };

/* `path` may be any bytes. An error is about the field "path". */
bool memory_path_check(const char *path, struct error *err);
/* "/a/b.md" becomes "/a/b.conflict-TAG.md", which may be too long. The caller owns it. */
char *memory_path_for_conflict(const char *path, const char *tag);
/* A store's name as that of a directory. The caller owns it. */
char *memory_path_slug(const char *name);
