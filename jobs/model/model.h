/* model.h - asking a model. */
#pragma once

#include "jobs/model/wire.h"
#include "jobs/wakeup.h"

/* Hears of the reply each time it has grown. It runs on the I/O thread and must not block. */
struct model_observer {
	void (*on_progress)(void *context, const struct reply *reply);
	void *context;
};

/* The wire that requests must be encoded for. */
const struct wire *model_wire(const struct target *target);

/*
 * Blocks until the reply is complete, the request fails or it is cancelled. `reply` has been
 * initialised; after a failure it holds the fault and any usage, and `err` is fit for clients.
 * `observer` may be NULL.
 */
bool model_ask(const struct model_request *request, const struct model_observer *observer,
	       struct wakeup *wakeup, struct reply *reply, struct error *err);
