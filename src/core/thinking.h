/*
 * thinking.h - what a provider showed of a model's reasoning.
 *
 * It is kept out of the event log, so that streams never carry it. Signatures and encrypted
 * reasoning are only in the transcript, which no client can read.
 */
#pragma once

#include "core/thread.h"

extern const struct listing thinking_listing; /* within a session */

/* `event_id` is that of its agent.thinking. */
bool thinking_append(struct thread *thread, const char *event_id, const GString *text,
		     int64_t duration_ms, struct error *err);
