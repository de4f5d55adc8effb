/* teardown.h - the runs that clear up after a session. Both are safe to repeat. */
#pragma once

#include "jobs/job.h"

/* Ends every process of the session. Its files stay. */
job_executor teardown_stop_sandbox;
/* Also erases the files and the history of a session that was deleted. */
job_executor teardown_purge_session;
