/*
 * search.h - the tools `glob` and `grep`. Both pass over .git and node_modules.
 *
 * Each runs in a process that exits when it returns.
 */
#pragma once

#include "jobs/toolserver/call.h"

file_tool tool_glob, tool_grep;
