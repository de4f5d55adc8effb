/*
 * status.h - moving a thread and its session between statuses.
 *
 * Each move writes its events in the same transaction, so a client that sees the event also
 * finds the status.
 */
#pragma once

#include "core/thread.h"
#include "core/usage.h"

/* Why a session went idle. */
struct stop {
	const char *reason;
	const char *event_ids; /* a JSON array, for requires_action */
	const char *details;   /* a JSON object, for refusal */
	bool is_over_budget;   /* which the session gives as its reason, though not the thread */
};

bool status_run(struct thread *thread, struct error *err);
bool status_reschedule(struct thread *thread, struct error *err);
/* On a thread that is idle already, announces the new reason. */
bool status_idle(struct thread *thread, const struct stop *stop, struct error *err);
bool status_terminate(struct thread *thread, struct error *err);

/* Adds to the totals of the thread and of its session. */
bool status_add_usage(struct thread *thread, const struct usage *usage, struct error *err);
