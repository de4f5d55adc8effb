/* worker.h - gives each thread that has runs to execute an OS thread, for as long as it does. */
#pragma once

#include <stdint.h>

void workers_init(void);
/* Never blocks. Safe to repeat, and for a thread that has nothing to do. */
void worker_wake(int64_t thread_pk, int64_t interrupted_run_pk);
