/* init.h - laying out a workspace, for the commands that make one. */
#pragma once

#include "base/error.h"

/* Makes whatever is missing of a workspace in `directory`, and overwrites nothing. */
bool init_workspace(const char *directory, struct error *err);
