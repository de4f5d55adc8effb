/*
 * input.h - the events that clients send, and the work that they set going.
 *
 * A message to an idle thread starts a turn. One that comes during a turn is queued, and the
 * runner feeds it in before the next model request.
 */
#pragma once

#include "core/run.h"

enum { INPUT_MAX_EVENTS = 100 };

/* One item of `events`, and of `initial_events`. */
extern const struct field input_event;
extern const struct field input_initial_event;

/*
 * Accepts validated events, and writes each to `echo` (which may be NULL) as an item of an
 * array. `path` names the list in errors, or is NULL. After a failure, roll back.
 */
bool input_accept(struct thread *thread, json_object *events, const char *path, GString *echo,
		  struct error *err);
/* Interrupts the turn, if there is one, and keeps queued messages from starting another. */
bool input_halt(struct thread *thread, struct error *err);

/* Moves queued messages into the transcript. */
bool input_take_queued(struct thread *thread, struct error *err);
/* Starts a turn on an idle thread, with the messages that are queued. */
bool input_start_turn(struct thread *thread, struct error *err);
