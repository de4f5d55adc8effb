/* builtin.h - the tools that run in a sandbox, as the model is told of them. */
#pragma once

#include "base/field.h"

struct builtin {
	const char *name;
	const char *description;
	const struct field *input;
	bool only_reads;   /* so it can run beside others that do */
	bool returns_file; /* whose bytes have to be text or media, rather than be made into text */
};

/* Ends with { 0 }. */
extern const struct builtin builtins[];

const struct builtin *builtin_find(const char *name);
