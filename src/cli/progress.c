#include "cli/progress.h"

#include <inttypes.h>

#include "base/clock.h"
#include "cli/terminal.h"

enum { QUIET_MS = 500, REDRAW_MS = 100 };

#define ERASE_LINE "\r\033[K"

struct progress progress_begin(void)
{
	int64_t now_ms = clock_steady_ms();

	return (struct progress){ .started_ms = now_ms, .next_ms = now_ms + QUIET_MS };
}

void progress_update(struct progress *progress, int64_t done_bytes, int64_t total_bytes)
{
	int64_t now_ms = clock_steady_ms();

	if (!done_bytes || now_ms < progress->next_ms || !terminal_is_screen(stderr))
		return;

	g_autofree char *done = g_format_size(done_bytes);
	g_autofree char *rate = g_format_size(done_bytes * 1000 / (now_ms - progress->started_ms));

	fprintf(stderr, ERASE_LINE "Transferred %s at %s/s", done, rate);
	if (total_bytes)
		fprintf(stderr, " (%" PRId64 "%%)", done_bytes * 100 / total_bytes);
	progress->next_ms = now_ms + REDRAW_MS;
	progress->is_shown = true;
}

void progress_hide(struct progress *progress)
{
	if (progress->is_shown)
		fputs(ERASE_LINE, stderr);
	progress->is_shown = false;
}
