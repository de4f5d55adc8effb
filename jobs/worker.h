/* worker.h - gives each thread that has runs to execute an OS thread, for as long as it does. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void workers_init(void);
/* Never blocks. Safe to repeat, and for a thread that has nothing to do. */
void worker_wake(int64_t thread_pk, int64_t interrupted_run_pk);
void workers_cancel_overdue(void);
/*
 * From now on no turn begins, and with `pause` those that are running stop after their current
 * step. Returns how many workers are still busy.
 */
unsigned workers_drain(bool pause);
