/*
 * The relay holds every reply that takes long: the pool hands it the connection and goes on. It
 * only reads the database, so it may end at any moment; its clients resume from their cursors.
 */
#include <stdlib.h>
#include <sys/socket.h>

#include "base/channel.h"
#include "base/cleanup.h"
#include "base/clock.h"
#include "base/log.h"
#include "core/stack.h"
#include "fcgi/relay/errand.h"
#include "fcgi/relay/topic.h"

enum { POLL_INTERVAL_MS = 1000, PING_INTERVAL_MS = 15000, MAX_NOTICES_A_ROUND = 512 };

static void take_notice(const struct relay_notice *notice, const char *text, size_t size, int *fds)
{
	switch (notice->type) {
	case NOTICE_APPENDED:
		topic_appended(notice->log);
		break;
	case NOTICE_KEYS_CHANGED:
		topics_refresh();
		break;
	case NOTICE_LIVE:
		topic_live(notice->log, &notice->live, text, size);
		break;
	case NOTICE_STREAM:
		if (fds[0] >= 0)
			topic_subscribe(&notice->grant, take_fd(&fds[0]));
		else
			log_error("A stream was dropped: the limit on open files is reached.");
		break;
	case NOTICE_ERRAND:
		if (fds[1] >= 0)
			errand_await(uv_default_loop(), &notice->errand, take_fd(&fds[0]),
				     take_fd(&fds[1]));
		else
			log_error("A request was dropped: the limit on open files is reached.");
		break;
	}
	drop_fd(&fds[0]);
}

static void on_inbox(uv_poll_t *poll, int status, int events)
{
	static struct {
		struct relay_notice notice;
		char text[NOTICE_MAX_TEXT_BYTES];
	} message;

	for (int count = 0; count < MAX_NOTICES_A_ROUND; count++) {
		int fds[2];
		ssize_t size = channel_receive(STACK_FD_INBOX, &message, sizeof(message), fds,
					       G_N_ELEMENTS(fds), MSG_DONTWAIT);

		if (size < (ssize_t)sizeof(message.notice))
			break;
		take_notice(&message.notice, message.text, size - sizeof(message.notice), fds);
	}
	if (atomic_exchange(&stack.state->relay_overflowed, false))
		topics_refresh();
}

/* Makes up for a writer that died between its commit and its hint. */
static void on_poll_timer(uv_timer_t *timer)
{
	static uint64_t seen;
	/* A commit is counted before it shows, so a change is followed up once more. */
	static bool recheck;
	uint64_t committed = stack.state->commits.committed;

	stack.state->relay_beat_ms = clock_steady_ms();
	if (committed != seen || recheck)
		topics_refresh();
	recheck = committed != seen;
	seen = committed;
}

static void on_ping_timer(uv_timer_t *timer)
{
	topics_ping();
}

static void on_terminate(uv_signal_t *signal, int number)
{
	topics_flush();
	exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	uv_loop_t *loop = uv_default_loop();
	uv_timer_t poll_timer, ping_timer;
	uv_signal_t terminate;
	uv_poll_t inbox;

	stack_join("relay", argc, argv);
	topics_init(loop, stack_connect());

	uv_poll_init(loop, &inbox, STACK_FD_INBOX);
	uv_poll_start(&inbox, UV_READABLE, on_inbox);
	uv_timer_init(loop, &poll_timer);
	uv_timer_start(&poll_timer, on_poll_timer, 0, POLL_INTERVAL_MS);
	uv_timer_init(loop, &ping_timer);
	uv_timer_start(&ping_timer, on_ping_timer, PING_INTERVAL_MS, PING_INTERVAL_MS);
	uv_signal_init(loop, &terminate);
	uv_signal_start(&terminate, on_terminate, SIGTERM);
	return uv_run(loop, UV_RUN_DEFAULT);
}
