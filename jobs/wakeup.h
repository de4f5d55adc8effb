/* wakeup.h - how a run's thread sleeps, so that an interrupt can always reach it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct wakeup {
	int fd; /* readable once it has been signalled, for those who poll other things too */
	atomic_bool cancelled;
	atomic_bool pausing; /* the runner is about to exit: finish this step, and start no other */
	_Atomic int64_t deadline_ms; /* the steady time at which the run is to be cancelled */
};

/* These two are for any thread. */
void wakeup_signal(struct wakeup *wakeup);
void wakeup_cancel(struct wakeup *wakeup);

/* Returns when signalled, or after `timeout_ms` unless that is -1. It may return early. */
void wakeup_wait(struct wakeup *wakeup, int timeout_ms);
/* Returns early only when cancelled or pausing. */
void wakeup_sleep(struct wakeup *wakeup, int64_t duration_ms);
