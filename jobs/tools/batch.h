/* batch.h - running calls to built-in tools in a session's sandbox. */
#pragma once

#include "core/tool_call.h"
#include "jobs/wakeup.h"

struct tool_result {
	char *text; /* valid UTF-8, never empty */
	bool is_error;
};

/*
 * Runs the calls side by side, and returns one result for each, in order. Whatever goes wrong is
 * a result too, for the model to read. The calls must be on disk as started.
 */
GArray *tool_batch_run(const char *session_id, const GPtrArray *calls, struct wakeup *wakeup);
