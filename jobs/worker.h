/*
 * worker.h - gives each thread that has runs to execute an OS thread, for as long as it does.
 *
 * A turn needs a slot, and while it waits for one it has no OS thread. Nothing else needs one, so
 * interrupts and clearing up never wait.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void workers_init(void);
/* A lower limit ends no turn. With 0 none begins. */
void workers_set_limit(int64_t turns);

/* Never blocks. Safe to repeat, and for a thread that has nothing to do. */
void worker_wake(int64_t thread_pk, int64_t interrupted_run_pk);
/* The same for a thread whose next run needs a slot, so that one in the queue is left there. */
void worker_wake_unless_queued(int64_t thread_pk);
void workers_cancel_overdue(void);
/*
 * From now on no turn begins, and with `pause` those that are running stop after their current
 * step. Returns how many workers are still busy.
 */
unsigned workers_wind_down(bool pause);
