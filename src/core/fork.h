/*
 * fork.h - a new session that has another's past, up to the end of one of its turns.
 *
 * The pool creates it hidden, with a deleted_at of 0, and a run copies the past into it a little
 * at a time: see jobs/tasks/forking.h. Meanwhile its source keeps all that it has, even if deleted.
 */
#pragma once

#include "core/run.h"

/* Borrows from the request's body. */
struct fork_input {
	const char *event_id, *run_id;
	json_object *agent, *model;
	const char *title;
	json_object *metadata;
	const char *workspace;
};

extern const struct field fork_fields[]; /* fills a struct fork_input */

/* Opens the new session's primary thread in *out, and queues the `run` that fills it. */
bool fork_create(const struct thread *source, const struct fork_input *input, struct thread *out,
		 struct run *run, struct error *err);
/* For a run that has finished. Fails if it is a fork's, and came to nothing. */
bool fork_check_outcome(struct db *db, int64_t run_pk, struct error *err);
