/* verdict.h - whether a call that the model has made may run. */
#pragma once

#include "core/tool_call.h"
#include "jobs/loop/profile.h"

struct verdict {
	struct tool_call call; /* without its ids; the input is always a JSON object */
	char *alias;	       /* the tool's name, safe to show the model again */
	enum policy policy;    /* POLICY_DISABLED if the call was refused before any applied */
};

/* One for each call in the reply, in order. Parses, so call it outside a transaction. */
GArray *verdicts_new(const struct reply *reply, const struct profile *profile);
/* The members that tell clients of the verdict, in a tool-use event. */
void verdict_write(GString *out, const struct verdict *verdict);
