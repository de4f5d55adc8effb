/* turn.h - following a turn to its end. Ctrl-C interrupts it, and a second one stops waiting. */
#pragma once

#include "cli/chat/staging.h"

/* Is given an array of calls that wait, and writes the events that answer them. */
typedef bool turn_answerer(json_object *calls, GString *events, struct error *err);

struct turn {
	const char *session_id;
	const char *message; /* NULL to follow what is under way, if anything is */
	turn_answerer *answer;
	bool as_json;	      /* prints each stored event as a line */
	const staging *files; /* to go with the message, or NULL */
};

/* Succeeds if the agent finished. See exit_status.h for the other ends. */
bool turn_take(const struct turn *turn, struct error *err);
