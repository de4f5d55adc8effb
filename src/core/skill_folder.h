/* skill_folder.h - a skill that is a folder on this machine. No link within it is followed. */
#pragma once

#include "core/skill_package.h"

/* The relative paths of its files, in order and without litter. The caller owns *out. */
bool skill_folder_list(const char *directory, GPtrArray **out, struct error *err);
/* Fills and finishes the package. */
bool skill_folder_read(const char *directory, struct skill_package *package, struct error *err);
