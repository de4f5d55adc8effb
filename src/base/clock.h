/* clock.h - the time in milliseconds. Needs only libc. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t clock_read_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Since the Unix epoch: for what is stored or shown. */
static inline int64_t clock_wall_ms(void)
{
	return clock_read_ms(CLOCK_REALTIME);
}

/* Never steps, and is the same in every process: for deadlines. */
static inline int64_t clock_steady_ms(void)
{
	return clock_read_ms(CLOCK_MONOTONIC);
}
