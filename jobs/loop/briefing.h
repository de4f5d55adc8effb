/* briefing.h - tells the model, in its system prompt, what its session has been given. */
#pragma once

#include "core/thread.h"

/* Adds to the `system` of `agent`, which is the thread's snapshot. */
bool briefing_add(const struct thread *thread, json_object *agent, struct error *err);
