/*
 * outlet.h - a FastCGI connection that the relay writes to without ever blocking.
 *
 * What the socket does not take is kept until it does. Writing more only while the outlet is
 * ready bounds that to one write.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <uv.h>

struct outlet;

struct outlet_owner {
	void (*on_ready)(struct outlet *outlet);  /* after it was not; never after a last write */
	void (*on_closed)(struct outlet *outlet); /* from the loop, never within a call here */
};

struct outlet {
	uv_poll_t poll;
	const struct outlet_owner *owner;
	int fd;
	GString *backlog; /* NULL while the socket keeps up */
	size_t backlog_sent;
	bool ending;
};

/* Takes over `fd`. The memory must last until on_closed. */
void outlet_open(struct outlet *outlet, uv_loop_t *loop, int fd, const struct outlet_owner *owner);
bool outlet_is_ready(const struct outlet *outlet);
/* The outlet must be ready. With `last`, it closes once all is sent. */
void outlet_write(struct outlet *outlet, const GString *wire, bool last);
/* Drops what is unsent. Safe to repeat. */
void outlet_close(struct outlet *outlet);
