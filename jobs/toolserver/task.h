/*
 * task.h - calls to the file tools.
 *
 * Each runs in a process of its own, so that any number can run at once, and one that takes too
 * long or is cancelled can simply be killed.
 */
#pragma once

#include <sys/types.h>

#include "jobs/toolserver/call.h"

void task_begin(const struct call *call);
void task_cancel(uint32_t number);

/* For the main loop; see shell.h. */
void task_on_exit(pid_t pid, int status);
int64_t task_on_time(int64_t now_ms);
