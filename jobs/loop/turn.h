/* turn.h - the agent loop: ask the model, run its tools, and again until it has finished. */
#pragma once

#include "jobs/job.h"

/* Nothing that a model, a tool or a provider does can make it fail, or harm the session. */
job_executor turn_execute;
