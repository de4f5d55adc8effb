/* workbench.h - running a turn's calls to built-in tools in its session's sandbox. */
#pragma once

#include "core/backend.h"
#include "core/tool_call.h"
#include "jobs/sandbox/sandbox.h"

/* Holds the sandbox from a turn's first call to its end, so that it is not reclaimed between. */
struct workbench {
	int64_t thread_pk, session_pk;
	struct id session_id;
	struct wakeup *wakeup;

	struct sandbox *box;
	char *lack;		       /* why the files of its workspace cannot be had, or NULL */
	const struct backend *backend; /* NULL until it is set up */
	int64_t timeout_ms;	       /* the longest that a command may take */
	int64_t resource_version;      /* as of the batch that is under way */
	struct memory_mounts *memory;  /* NULL without a memory store */
	bool has_skills_stocked;
};

struct tool_result {
	char *block; /* of content, as JSON */
	bool is_error;
};

/* Reads the session's environment, once in a turn, so that one without calls never has to. */
bool workbench_set_up(struct workbench *workbench, int64_t default_timeout_seconds,
		      struct error *err);
/* Waits for snapshots, and has lost files restored. If they cannot be, that is an obstacle. */
void workbench_await_files(struct workbench *workbench);
/* Why no call may be run, or NULL if they may. The caller owns it. */
char *workbench_obstacle(const struct workbench *workbench);
/*
 * Runs the calls side by side, and returns one result for each, in order. Whatever goes wrong is
 * a result too, for the model to read. The calls must be on disk as started.
 */
GArray *workbench_run(struct workbench *workbench, const GPtrArray *calls,
		      const struct sandbox_observer *observer);
/* Sees that `box` is a live sandbox. There must be no obstacle. */
bool workbench_take_sandbox(struct workbench *workbench, struct error *err);
void workbench_release(struct workbench *workbench);
