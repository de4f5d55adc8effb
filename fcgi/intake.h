/*
 * intake.h - what only ma-intake can do.
 *
 * That is a pool process with large libraries, to which nginx sends uploads and requests for zips.
 * It runs only while there are some, so they neither hold up the pool nor cost memory at rest.
 */
#pragma once

#include "core/skill_version.h"
#include "fcgi/multipart.h"

struct intake {
	const char *spool; /* the directory in which nginx leaves bodies */
	/* Adds the files of a zip to a package. */
	bool (*read_skill_zip)(const struct form_part *part, struct skill_package *package,
			       struct error *err);
	/* `files` are struct skill_file within `blob_fd`. They go in a folder with the skill's
	 * name. */
	bool (*write_skill_zip)(const struct skill_version *version, const GArray *files,
				int blob_fd, int zip_fd, struct error *err);
};
