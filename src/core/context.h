/*
 * context.h - how much of a thread's transcript the model is still shown.
 *
 * The transcript itself never loses anything. These marks are keys of its entries.
 */
#pragma once

#include "core/thread.h"

struct context {
	/* The entries up to here are replaced by `summary`, and their system messages by `system`.
	 */
	int64_t summarised_pk;
	char *summary, *system;
	/* Up to here, media and opaque values are left out, since the provider refused some. */
	int64_t no_media_pk, no_opaque_pk;
};

bool context_load(struct db *db, int64_t thread_pk, struct context *out, struct error *err);
bool context_save(struct thread *thread, const struct context *context, struct error *err);
void context_clear(struct context *context);
