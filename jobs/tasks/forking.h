/* forking.h - the run that copies a session's past into its fork: see core/fork.h. */
#pragma once

#include "jobs/job.h"

/* In short transactions, each of which notes how far it got. The last reveals the fork. */
job_executor forking_execute;

/* Blocks while the past of a session that is deleted is still being copied. */
bool forking_await_source(int64_t session_pk, struct wakeup *wakeup, struct error *err);
