/* progress.h - a line on a terminal's standard error that shows a long transfer going on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
	int64_t started_ms;
	int64_t next_ms; /* when it may be drawn */
	bool is_shown;
};

struct progress progress_begin(void);
/* Shows nothing for the first half second. A `total_bytes` of 0 is unknown. */
void progress_update(struct progress *progress, int64_t done_bytes, int64_t total_bytes);
/* Erases the line, to make way for other output. A later update brings it back. */
void progress_hide(struct progress *progress);
