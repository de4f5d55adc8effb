/*
 * staging.h - local files on their way into a session.
 *
 * A session takes its own copy, so the uploads are only deleted afterwards. They expire if the
 * command does not live that long.
 */
#pragma once

#include "base/json.h"

/* The ids of the uploads, in order. Starts as NULL, for none. */
typedef GPtrArray staging;

/* `paths` may be NULL. Nothing is sent unless all can be read. */
bool staging_upload(char *const *paths, staging **files, struct error *err);
/* Writes a message's content: a block for each of the files, and then the text. */
void staging_write_content(const staging *files, const char *text, GString *out);
/* Uploads each "PATH[:MOUNT]", and writes the items of a new session's `resources`. */
bool staging_write_mounts(char *const *choices, staging **files, GString *out, struct error *err);

void staging_discard(staging **files);
#define auto_staging __attribute__((cleanup(staging_discard)))

/* clang-format off */
#define ATTACH_OPTION(variable, what) \
	{ "attach", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, \
	  "Send this file with " what "; may be repeated", "PATH" }
/* clang-format on */
