/*
 * sandbox.h - the place where an agent's commands run, and the runner's end of its protocol.
 *
 * One thread uses a sandbox at a time. All that comes out of one is hostile input.
 */
#pragma once

#include "base/json.h"
#include "jobs/toolserver/protocol.h"
#include "jobs/wakeup.h"

struct sandbox;

struct sandbox_call {
	const char *tool;
	json_object *input; /* validated */

	bool answered, failed, is_media;
	GString *output; /* the caller's; any bytes */
};

/* Hears what a command prints while it runs: any bytes, and not always all of them. */
struct sandbox_observer {
	void (*on_output)(void *context, const char *bytes, size_t size);
	void *context;
};

struct sandbox_batch {
	struct sandbox_call *calls;
	size_t count; /* up to MAX_CALLS_IN_FLIGHT */
	const struct sandbox_observer *observer;
	struct wakeup *wakeup;
	int64_t timeout_ms; /* of the longest command */
};

/* Creates what is missing of `directory`, and blocks until the tool server answers. */
bool sandbox_start(const char *directory, struct sandbox **out, struct error *err);
/* Blocks until every process in it has ended, and frees it. Its files stay. */
void sandbox_stop(struct sandbox *box);
bool sandbox_is_alive(const struct sandbox *box);
/* For transfer.c. */
int sandbox_channel(const struct sandbox *box);

/*
 * Runs the calls side by side, and returns when all are answered. Once
 * cancelled they end early, with what they have. After a failure the sandbox is of no more use.
 */
bool sandbox_run(struct sandbox *box, const struct sandbox_batch *batch, struct error *err);

/* Gives the sandboxes that start in `directory` from now on a writable /mnt/memory/`slug`. */
bool sandbox_add_memory(const char *directory, const char *slug, struct error *err);
/* Whether what that made is still there. */
bool sandbox_has_memory(const char *directory, const char *slug);

/* Removes a directory that sandbox_start() made, if nothing was ever written to it. */
void sandbox_remove_unused(const char *directory);
