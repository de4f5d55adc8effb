/*
 * narrator.h - telling a turn to a person as its events come.
 *
 * Replies go to standard output, and all else to standard error, so that they can be piped.
 */
#pragma once

#include "base/json.h"

/* The part of a reply or of a command's output that was shown before its event came. */
struct preview {
	char *id;
	GString *shown; /* NULL if there is none */
};

/* Starts zeroed. */
struct narrator {
	struct preview reply, output;
};

void narrator_tell(struct narrator *narrator, json_object *event);
/* Ends the lines that are open, and frees what it holds. It can then go on. */
void narrator_clear(struct narrator *narrator);

/* A tool call, whole and with nothing hidden, since it may be approved. The caller owns it. */
char *narrator_describe_call(json_object *call);
