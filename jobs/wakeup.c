#include "jobs/wakeup.h"

#include <poll.h>
#include <sys/eventfd.h>

#include "base/clock.h"

void wakeup_signal(struct wakeup *wakeup)
{
	eventfd_write(wakeup->fd, 1);
}

void wakeup_cancel(struct wakeup *wakeup)
{
	wakeup->cancelled = true;
	wakeup_signal(wakeup);
}

void wakeup_wait(struct wakeup *wakeup, int timeout_ms)
{
	eventfd_t count;

	if (poll(&(struct pollfd){ .fd = wakeup->fd, .events = POLLIN }, 1, timeout_ms) > 0)
		eventfd_read(wakeup->fd, &count);
}

void wakeup_sleep(struct wakeup *wakeup, int64_t duration_ms)
{
	int64_t end_ms = clock_steady_ms() + duration_ms;

	for (; !wakeup->cancelled && !wakeup->pausing && duration_ms >= 0;
	     duration_ms = end_ms - clock_steady_ms())
		wakeup_wait(wakeup, (int)duration_ms + 1);
}
