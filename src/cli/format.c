#include "cli/format.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/timestamp.h"

enum {
	SECOND_MS = 1000,
	MINUTE_MS = 60 * SECOND_MS,
	HOUR_MS = 60 * MINUTE_MS,
	DAY_MS = 24 * HOUR_MS
};

static char *format_list(json_object *array)
{
	GString *out = g_string_new(NULL);

	json_each(item, array) {
		g_autofree char *text = format_plain(item);

		g_string_append_printf(out, "%s%s", item_index ? ", " : "", text);
	}
	return g_string_free(out, false);
}

char *format_plain(json_object *value)
{
	switch (json_object_get_type(value)) {
	case json_type_null:
		return g_strdup("");
	case json_type_boolean:
		return g_strdup(json_object_get_boolean(value) ? "yes" : "no");
	case json_type_array:
		return format_list(value);
	case json_type_object:
		return json_object_object_length(value) ? json_to_text(value) : g_strdup("");
	default:
		return g_strdup(json_object_get_string(value));
	}
}

static char *in_whole_units(int64_t ms, const char *suffix)
{
	if (ms < 2L * MINUTE_MS)
		return g_strdup_printf("%" PRId64 "s%s", ms / SECOND_MS, suffix);
	if (ms < 2L * HOUR_MS)
		return g_strdup_printf("%" PRId64 "m%s", ms / MINUTE_MS, suffix);
	if (ms < 2L * DAY_MS)
		return g_strdup_printf("%" PRId64 "h%s", ms / HOUR_MS, suffix);
	return g_strdup_printf("%" PRId64 "d%s", ms / DAY_MS, suffix);
}

char *format_age(json_object *value)
{
	int64_t then_ms;

	if (!timestamp_parse(json_object_get_string(value), &then_ms))
		return format_plain(value);

	int64_t age_ms = clock_wall_ms() - then_ms;

	return in_whole_units(ABS(age_ms), age_ms > -MINUTE_MS ? " ago" : " from now");
}

char *format_duration(json_object *value)
{
	int64_t ms = json_object_get_int64(value);

	if (ms < SECOND_MS)
		return g_strdup_printf("%" PRId64 "ms", ms);
	return ms < MINUTE_MS ? g_strdup_printf("%.1fs", (double)ms / SECOND_MS)
			      : in_whole_units(ms, "");
}

char *format_nano_usd(json_object *value)
{
	return g_strdup_printf("$%.4f", json_object_get_double(value) / 1e9);
}

char *format_size(json_object *value)
{
	return g_format_size(json_object_get_uint64(value));
}

char *format_cents(json_object *value)
{
	int64_t cents = json_object_get_int64(value);

	return g_strdup_printf("$%" PRId64 ".%02" PRId64, cents / 100, cents % 100);
}
