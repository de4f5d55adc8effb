/* file.h - whole files and directory trees. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Appends a regular file of at most max_bytes to `out`. Errors do not repeat the path. */
bool file_read(const char *path, size_t max_bytes, GString *out, struct error *err);
/* Replaces the file in one step. */
bool file_write(const char *path, const char *text, mode_t mode, struct error *err);
/* The same, and it is on disk when this returns. */
bool file_write_durably(const char *path, const char *text, mode_t mode, struct error *err);
/* Makes the directory and any missing parents. */
bool file_make_directory(const char *path, mode_t mode, struct error *err);
/* Makes the directory's entries durable. */
bool file_sync_directory(const char *path, struct error *err);
/* The names in it, in byte order; none if it does not exist. The caller owns *out. */
bool file_list_directory(const char *path, GPtrArray **out, struct error *err);
/* Ignores letter case. `extension` includes its dot. */
bool file_has_extension(const char *path, const char *extension);
/*
 * Removes a tree of any depth that an untrusted party may have built, following no link.
 * Nothing else may be writing to it. A path that does not exist is a success.
 */
bool file_remove_tree(const char *path, struct error *err);
