/* template.h - the agents to start from that are compiled in, from conf/templates/. */
#pragma once

#include "base/error.h"

/* A template folder that holds a manifest and one agent. */
struct builtin_template {
	const char *name;
	const char *manifest; /* the text of manifest.yaml */
	const char *agent;    /* the text of agents/<name>.yaml */
};

extern const struct builtin_template builtin_templates[]; /* ends with { 0 } */

/* Writes them all as one page. */
bool template_write_builtins(GString *out, struct error *err);
