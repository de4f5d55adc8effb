/* timestamp.h - times as RFC 3339 text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct timestamp {
	char text[sizeof("2000-01-01T00:00:00.000Z")];
};

struct timestamp timestamp_format(int64_t unix_ms);
/* Accepts any UTC offset, and takes a time without one to be UTC. */
bool timestamp_parse(const char *text, int64_t *unix_ms);
