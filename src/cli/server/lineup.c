#include "cli/server/lineup.h"

#include <sys/socket.h>

#include "cli/server/nginx.h"

enum {
	MIN_POOL_SIZE = 4,
	HAND_OVER_TIMEOUT_S = 10,
	INBOX_BYTES = 4 << 20,
	INTAKE_IDLE_S = 20,
};

enum { RECEIVING, SENDING };

static bool make_inbox(int *ends, struct error *err)
{
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(err, "Cannot create a socket");
	setsockopt(ends[SENDING], SOL_SOCKET, SO_SNDBUF, &(int){ INBOX_BYTES }, sizeof(int));
	setsockopt(ends[SENDING], SOL_SOCKET, SO_SNDTIMEO,
		   &(struct timeval){ .tv_sec = HAND_OVER_TIMEOUT_S }, sizeof(struct timeval));
	return true;
}

/* `model` has the descriptors that all of our own programs get. */
static void add_program(struct supervisor *supervisor, struct child model, const char *name,
			int inbox, _Atomic int64_t *beat_ms)
{
	g_autofree char *program = stack_find_program(name);

	model.name = name;
	model.argv = stack_command(program, supervisor->workspace);
	model.fds[STACK_FD_INBOX - CHILD_FIRST_FD] = inbox;
	model.beat_ms = beat_ms;
	supervisor->children[supervisor->child_count++] = model;
}

bool lineup_describe(struct supervisor *supervisor, int state_fd, int lock_fd, struct error *err)
{
	struct child *nginx = &supervisor->children[supervisor->child_count++];
	/* Writers spend their time waiting for the disk, and more of them share each flush. */
	size_t pool_size = CLAMP(2 * g_get_num_processors(), MIN_POOL_SIZE, MAX_POOL_SIZE);
	int relay[2], runner[2];

	if (!nginx_prepare(supervisor->workspace, supervisor->janitor.directory,
			   &supervisor->listener, nginx, &supervisor->upstreams, err) ||
	    !make_inbox(relay, err) || !make_inbox(runner, err))
		return false;

	/* In the order of enum stack_fd. */
	struct child ours = { .fds = { state_fd, lock_fd, relay[SENDING], runner[SENDING] },
			      .fd_count = CHILD_MAX_FDS };

	add_program(supervisor, ours, "ma-relay", relay[RECEIVING],
		    &supervisor->state->relay_beat_ms);
	add_program(supervisor, ours, "ma-runner", runner[RECEIVING],
		    &supervisor->state->runner_beat_ms);
	/* What glibc keeps of each thread's freed memory adds up, and only this turns it off. */
	supervisor->runner_environment = g_environ_setenv(g_get_environ(), "GLIBC_TUNABLES",
							  "glibc.malloc.tcache_count=0", false);
	supervisor->children[CHILD_RUNNER].environment =
		(const char *const *)supervisor->runner_environment;
	for (size_t i = 0; i < pool_size; i++)
		add_program(supervisor, ours, "ma-pool", supervisor->upstreams.pool, NULL);

	/* One that waits this long to accept a request exits. */
	setsockopt(supervisor->upstreams.intake, SOL_SOCKET, SO_RCVTIMEO,
		   &(struct timeval){ .tv_sec = INTAKE_IDLE_S }, sizeof(struct timeval));
	ours.is_on_demand = true;
	for (size_t i = 0; i < INTAKE_SIZE; i++)
		add_program(supervisor, ours, "ma-intake", supervisor->upstreams.intake, NULL);
	return true;
}
