#include "core/notice.h"

#include <fcntl.h>
#include <sys/socket.h>

#include "base/channel.h"
#include "core/stack.h"

static bool post(int socket, const void *notice, size_t size, const char *text, size_t text_size)
{
	const struct iovec parts[] = { { (void *)notice, size }, { (void *)text, text_size } };

	return channel_send(socket, parts, G_N_ELEMENTS(parts), NULL, 0, MSG_DONTWAIT);
}

static void hint_relay(const struct relay_notice *notice)
{
	if (!post(STACK_FD_TO_RELAY, notice, sizeof(*notice), NULL, 0))
		stack.state->relay_overflowed = true;
}

void notice_appended(int64_t session_pk)
{
	hint_relay(&(struct relay_notice){ .type = NOTICE_APPENDED, .log = session_pk });
}

void notice_changed(int64_t project)
{
	if (stack.state->change_topics)
		notice_appended(NOTICE_LOG_OF_CHANGES(project));
}

void notice_keys_changed(void)
{
	hint_relay(&(struct relay_notice){ .type = NOTICE_KEYS_CHANGED });
}

void notice_snapshot_due(int64_t session_pk)
{
	struct runner_notice notice = { .snapshot_session_pk = session_pk };

	post(STACK_FD_TO_RUNNER, &notice, sizeof(notice), NULL, 0);
}

void notice_runner(int64_t thread_pk, int64_t interrupted_run_pk)
{
	struct runner_notice notice = { thread_pk, .interrupted_run_pk = interrupted_run_pk };

	post(STACK_FD_TO_RUNNER, &notice, sizeof(notice), NULL, 0);
}

void notice_limits_changed(void)
{
	notice_runner(0, 0);
}

bool notice_live(int64_t session_pk, const struct live_piece *live, const char *text, size_t size)
{
	struct relay_notice notice = { .type = NOTICE_LIVE, .log = session_pk, .live = *live };

	return post(STACK_FD_TO_RELAY, &notice, sizeof(notice), text, size);
}

bool notice_stream(const struct stream_grant *grant, int fd, struct error *err)
{
	struct relay_notice notice = { .type = NOTICE_STREAM, .grant = *grant };

	if (!channel_send(STACK_FD_TO_RELAY, &(struct iovec){ &notice, sizeof(notice) }, 1, &fd, 1,
			  0))
		return fail_errno(err, "Cannot hand a stream to the relay");
	return true;
}

bool notice_errand(const struct errand_grant *grant, const GString *errand, int fd,
		   struct error *err)
{
	struct relay_notice to_relay = { .type = NOTICE_ERRAND, .errand = *grant };
	struct runner_notice to_runner = { 0 };
	const struct iovec parts[] = { { &to_runner, sizeof(to_runner) },
				       { errand->str, errand->len } };
	int ends[2];

	if (errand->len > NOTICE_MAX_ERRAND_BYTES)
		return fail(err, ERR_TOO_LARGE, "This request may be at most %d KiB.",
			    NOTICE_MAX_ERRAND_BYTES >> 10);
	if (pipe2(ends, O_CLOEXEC))
		return fail_errno(err, "Cannot create a pipe");

	auto_fd int reading = ends[0];
	auto_fd int writing = ends[1];

	if (!channel_send(STACK_FD_TO_RUNNER, parts, G_N_ELEMENTS(parts), &writing, 1, 0) ||
	    !channel_send(STACK_FD_TO_RELAY, &(struct iovec){ &to_relay, sizeof(to_relay) }, 1,
			  (int[]){ fd, reading }, 2, 0))
		return fail_errno(err, "Cannot hand a request over");
	return true;
}
