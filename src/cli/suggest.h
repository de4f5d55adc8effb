/* suggest.h - guessing which word a person meant to type. */
#pragma once

#include <stddef.h>

/* Starts as { .typed = word }. */
struct suggestion {
	const char *typed;
	const char *best; /* borrowed; NULL while nothing is close */
	size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);
