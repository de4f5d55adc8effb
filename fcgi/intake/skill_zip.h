/* skill_zip.h - a skill as a zip archive, in and out: see struct intake. */
#pragma once

#include "core/skill_version.h"
#include "fcgi/multipart.h"

/*
 * The zip's directory is checked whole before anything is unpacked, and what is unpacked is counted
 * too, since a directory can lie.
 */
bool skill_zip_read(const struct form_part *part, struct skill_package *package, struct error *err);
bool skill_zip_write(const struct skill_version *version, const GArray *files, int blob_fd,
		     int zip_fd, struct error *err);
