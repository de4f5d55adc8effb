/* answer.h - what clients say of the calls that wait for them: confirmations, and results. */
#pragma once

#include "core/event.h"
#include "core/run.h"

/*
 * Takes a validated user.tool_confirmation or user.custom_tool_result, and completes `event`,
 * which records it. Clients retry, so an answer that comes too late is no error: it is not
 * stored, and *counted is left alone.
 */
bool answer_accept(struct thread *thread, json_object *input, struct event *event, bool *counted,
		   struct error *err);
/* A turn that waits goes on after its last answer, and until then lists what is missing. */
bool answer_resume(struct thread *thread, struct run *turn, struct error *err);

/* The calls that wait for a client, within a project. */
extern const struct listing answer_pending_listing;
/* Refuses those of a waiting turn's calls that its agent's new tools would not let run. */
bool answer_review(struct thread *thread, struct run *turn, json_object *old_tools,
		   json_object *tools, struct error *err);
