/* job.h - a run, as the thread that executes it sees it. */
#pragma once

#include "base/error.h"
#include "jobs/wakeup.h"

struct job {
	int64_t thread_pk;
	int64_t run_pk;
	struct wakeup *wakeup;
};

/*
 * Takes a run until it has finished or has to wait. It may find the run half done, by a runner
 * that died. It fails only if the database does, and is then called again later.
 */
typedef bool job_executor(const struct job *job, struct error *err);
