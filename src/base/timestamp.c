#include "base/timestamp.h"

#include <glib.h>
#include <time.h>

/* Lists print several times a row, where snprintf would cost more than the query. */
static void put_digits(char *at, int count, int value)
{
	for (int i = count - 1; i >= 0; i--, value /= 10)
		at[i] = (char)('0' + value % 10);
}

struct timestamp timestamp_format(int64_t unix_ms)
{
	struct timestamp stamp = { "0000-00-00T00:00:00.000Z" };
	time_t seconds = unix_ms / 1000;
	struct tm utc;

	gmtime_r(&seconds, &utc);
	put_digits(stamp.text, 4, utc.tm_year + 1900);
	put_digits(stamp.text + 5, 2, utc.tm_mon + 1);
	put_digits(stamp.text + 8, 2, utc.tm_mday);
	put_digits(stamp.text + 11, 2, utc.tm_hour);
	put_digits(stamp.text + 14, 2, utc.tm_min);
	put_digits(stamp.text + 17, 2, utc.tm_sec);
	put_digits(stamp.text + 20, 3, (int)(unix_ms % 1000));
	return stamp;
}

bool timestamp_parse(const char *text, int64_t *unix_ms)
{
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, utc);

	if (!time)
		return false;
	*unix_ms = g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000;
	return true;
}
