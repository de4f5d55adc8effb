#include "cli/interrupt.h"

#include <signal.h>
#include <sys/eventfd.h>

static int presses = -1;

static void on_interrupt(int signal)
{
	eventfd_write(presses, 1);
}

void interrupt_catch(bool is_caught)
{
	struct sigaction action = { .sa_handler = is_caught ? on_interrupt : SIG_DFL,
				    .sa_flags = SA_RESTART };

	if (presses < 0)
		presses = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	sigaction(SIGINT, &action, NULL);
}

int interrupt_fd(void)
{
	return presses;
}

bool interrupt_take(void)
{
	eventfd_t count;

	return presses >= 0 && !eventfd_read(presses, &count);
}
