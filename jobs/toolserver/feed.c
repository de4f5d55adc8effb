#include "jobs/toolserver/feed.h"

#include <string.h>

#include "base/clock.h"
#include "jobs/toolserver/call.h"

enum { INTERVAL_MS = 50 };

static const char gap[] = "\n[...]\n";

static struct {
	char bytes[FRAME_MAX_OUTPUT_BYTES];
	size_t size;
	bool overflowed;
	int64_t due_ms; /* 0 while there is nothing new */
} feed;

void feed_add(const char *bytes, size_t size)
{
	size_t room = sizeof(feed.bytes) - sizeof(gap) - feed.size;

	feed.overflowed |= size > room;
	memcpy(feed.bytes + feed.size, bytes, size < room ? size : room);
	feed.size += size < room ? size : room;
	feed.due_ms = feed.due_ms ?: clock_steady_ms() + INTERVAL_MS;
}

/* How many bytes at the end are the start of a character whose rest has not come. */
static size_t unfinished_size(void)
{
	for (size_t back = 1; back < 4 && back <= feed.size; back++) {
		unsigned char c = feed.bytes[feed.size - back];
		size_t length = c >= 0xf0 ? 4 : c >= 0xe0 ? 3 : c >= 0xc0 ? 2 : 1;

		if ((c & 0xc0) != 0x80)
			return length > back ? back : 0;
	}
	return 0;
}

int64_t feed_on_time(uint32_t call, int64_t now_ms)
{
	if (!feed.due_ms || now_ms < feed.due_ms)
		return feed.due_ms ?: INT64_MAX;

	size_t held = unfinished_size(), size = feed.size - held;

	if (feed.overflowed) {
		size = stpcpy(feed.bytes + size, gap) - feed.bytes;
		held = 0;
	}
	if (size)
		call_send(FRAME_OUTPUT, call, feed.bytes, size);
	memmove(feed.bytes, feed.bytes + size, held);
	feed_reset();
	feed.size = held;
	return INT64_MAX;
}

void feed_reset(void)
{
	feed.size = 0;
	feed.overflowed = false;
	feed.due_ms = 0;
}
