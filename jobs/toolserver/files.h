/* files.h - the tools `read`, `write` and `edit`. */
#pragma once

#include "jobs/toolserver/call.h"

file_tool tool_read, tool_write, tool_edit;

/* Makes the missing directories above `path`. A failure shows when that is used. */
void make_parents(const char *path);
