/*
 * download.h - saves an answer of the server as a file, with progress and never whole in memory.
 *
 * A file gets its name only once all of it is on disk, and replaces another only with --force.
 */
#pragma once

#include "base/error.h"

extern gboolean download_force;
/* clang-format off */
#define DOWNLOAD_FORCE_OPTION \
	{ "force", 'f', 0, G_OPTION_ARG_NONE, &download_force, "Replace files that exist", NULL }
/* clang-format on */

/* To a file that the user named, or to standard output for "-". */
bool download_as(const char *path, const char *file, struct error *err);
/*
 * To a `name` that the server chose, which may have folders in it. Those and `folder` are made.
 * Nothing is written outside `folder`, by way of dots or of links.
 */
bool download_into(const char *path, const char *folder, const char *name, struct error *err);
/*
 * For a user's -o: download_into() if that is NULL or a folder, and otherwise download_as().
 * The caller owns *saved_as.
 */
bool download_to(const char *path, const char *output, const char *name, char **saved_as,
		 struct error *err);
