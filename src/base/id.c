#include "base/id.h"

#include <glib.h>
#include <string.h>
#include <sys/random.h>

#include "base/clock.h"

enum { TIME_DIGITS = 8, RANDOM_DIGITS = 16, SECRET_DIGITS = 40, RADIX = 62 };

static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/* Bytes are fetched in bulk. A forked child would repeat them: it must exec or make no ids. */
static unsigned char random_byte(void)
{
	static _Thread_local unsigned char pool[256];
	static _Thread_local size_t left;

	if (!left) {
		if (getrandom(pool, sizeof(pool), 0) != sizeof(pool))
			g_error("the kernel gave no random bytes");
		left = sizeof(pool);
	}
	return pool[--left];
}

static void put_random(char *at, int count)
{
	while (count) {
		unsigned value = random_byte() % 64;

		if (value < RADIX) /* anything else would favour some digits */
			at[--count] = digits[value];
	}
}

static char *put_prefix(struct id *id, const char *prefix, size_t digit_count)
{
	g_assert(strlen(prefix) + 1 + digit_count < sizeof(id->text));
	return g_stpcpy(g_stpcpy(id->text, prefix), "_");
}

struct id id_generate(const char *prefix)
{
	struct id id = { 0 };
	char *at = put_prefix(&id, prefix, TIME_DIGITS + RANDOM_DIGITS);
	int64_t time = clock_wall_ms();

	for (int i = TIME_DIGITS - 1; i >= 0; i--, time /= RADIX)
		at[i] = digits[time % RADIX];
	put_random(at + TIME_DIGITS, RANDOM_DIGITS);
	return id;
}

struct id id_generate_secret(const char *prefix)
{
	struct id id = { 0 };

	put_random(put_prefix(&id, prefix, SECRET_DIGITS), SECRET_DIGITS);
	return id;
}

struct id id_from(const char *text)
{
	struct id id = { 0 };

	g_strlcpy(id.text, text ?: "", sizeof(id.text));
	return id;
}
