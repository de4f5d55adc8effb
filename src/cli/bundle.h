/*
 * bundle.h - the files of a template, held in memory between being checked and being written.
 *
 * A bundle is an array of struct bundle_file. Its paths come from listing directories, and no link
 * is followed on either side, so nothing is read or written outside the directories named.
 */
#pragma once

#include "base/error.h"

enum { BUNDLE_MAX_FILES = 10000, BUNDLE_MAX_BYTES = 64 << 20 };

struct bundle_file {
	char *path; /* relative */
	GString *bytes;
	bool is_executable;
	bool is_skipped; /* by bundle_write(), since the place was taken */
};

GPtrArray *bundle_new(void);
void bundle_add_text(GPtrArray *bundle, const char *path, const char *text);

/* Whether to take the file or directory at a relative path. */
typedef bool bundle_filter(const char *path);
/* Adds the tree at `path` within `root`, if there is one, in order of name. */
bool bundle_add_tree(GPtrArray *bundle, const char *root, const char *path, bundle_filter *takes,
		     struct error *err);

/* Makes `root` if it is missing. Writes nothing if anything but a file is in the way. */
bool bundle_write(GPtrArray *bundle, const char *root, bool overwrites, struct error *err);
