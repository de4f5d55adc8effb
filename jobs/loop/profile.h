/* profile.h - what a turn needs to know of its agent. */
#pragma once

#include "core/builtin.h"
#include "core/toolset.h"
#include "jobs/model/wire.h"

/* The longest name of a tool that every provider takes. */
enum { TOOL_NAME_MAX_LENGTH = 64 };

struct tool {
	char *name;
	char *alias;		       /* by which the model knows it */
	const struct builtin *builtin; /* NULL for a custom tool */
	char *schema;		       /* of a custom tool */
	enum policy policy;
};

struct profile {
	char *effort, *system;
	int64_t max_steps;   /* or 0 */
	GArray *tools;	     /* of struct tool */
	char *encoded_tools; /* for the wire, or NULL if the model is offered none */
};

/* `agent` is a snapshot. */
void profile_init(struct profile *profile, json_object *agent, const struct wire *wire);
void profile_clear(struct profile *profile);
/* NULL if the agent has no such tool. */
const struct tool *profile_find_tool(const struct profile *profile, const char *alias);
