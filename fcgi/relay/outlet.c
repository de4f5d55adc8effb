#include "fcgi/relay/outlet.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/cleanup.h"

static void on_poll(uv_poll_t *poll, int status, int events);

static void drop_backlog(struct outlet *outlet)
{
	if (outlet->backlog)
		g_string_free(g_steal_pointer(&outlet->backlog), true);
	outlet->backlog_sent = 0;
}

static void on_poll_closed(uv_handle_t *handle)
{
	struct outlet *outlet = handle->data;

	drop_fd(&outlet->fd);
	drop_backlog(outlet);
	outlet->owner->on_closed(outlet);
}

void outlet_close(struct outlet *outlet)
{
	outlet->ending = true;
	if (!uv_is_closing((uv_handle_t *)&outlet->poll))
		uv_close((uv_handle_t *)&outlet->poll, on_poll_closed);
}

/* nginx has nothing more to say, so input can only mean that the client has left. */
static void watch(struct outlet *outlet)
{
	uv_poll_start(&outlet->poll, UV_READABLE | (outlet->backlog ? UV_WRITABLE : 0), on_poll);
}

void outlet_open(struct outlet *outlet, uv_loop_t *loop, int fd, const struct outlet_owner *owner)
{
	*outlet = (struct outlet){ .owner = owner, .fd = fd };
	if (uv_poll_init(loop, &outlet->poll, fd))
		g_error("cannot watch a connection");
	outlet->poll.data = outlet;
	watch(outlet);
}

bool outlet_is_ready(const struct outlet *outlet)
{
	return !outlet->backlog && !outlet->ending;
}

/* Returns how much the socket took, or -1 after closing an outlet that is broken. */
static ssize_t send_some(struct outlet *outlet, const char *bytes, size_t size)
{
	ssize_t sent = size ? send(outlet->fd, bytes, size, MSG_NOSIGNAL) : 0;

	if (sent >= 0 || errno == EAGAIN)
		return MAX(sent, 0);
	outlet_close(outlet);
	return -1;
}

void outlet_write(struct outlet *outlet, const GString *wire, bool last)
{
	g_assert(outlet_is_ready(outlet));

	ssize_t sent = send_some(outlet, wire->str, wire->len);

	if (sent < 0)
		return;
	outlet->ending = last;
	if ((size_t)sent < wire->len) {
		outlet->backlog = g_string_new_len(wire->str + sent, (gssize)wire->len - sent);
		watch(outlet);
	} else if (last) {
		outlet_close(outlet);
	}
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
	struct outlet *outlet = poll->data;

	if (status < 0 || events & UV_READABLE || !outlet->backlog) {
		outlet_close(outlet);
		return;
	}

	size_t left = outlet->backlog->len - outlet->backlog_sent;
	ssize_t sent = send_some(outlet, outlet->backlog->str + outlet->backlog_sent, left);

	if (sent < 0)
		return;
	outlet->backlog_sent += sent;
	if ((size_t)sent < left)
		return;
	drop_backlog(outlet);
	if (outlet->ending) {
		outlet_close(outlet);
		return;
	}
	watch(outlet);
	outlet->owner->on_ready(outlet);
}
