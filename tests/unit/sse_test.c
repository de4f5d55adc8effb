#include "base/sse.h"
#include "tests/unit/unit.h"

static bool collect(void *context, const char *data, size_t size, struct error *err)
{
	g_string_append_printf(context, "<%s>", data);
	return true;
}

static void add_event(GString *stream, GString *expected, const char *newline)
{
	static const char *const noise[] = { ": comment", "event: x", "id: 1", "database: no" };
	int lines = unit_random(3);

	if (unit_random(2))
		g_string_append_printf(stream, "%s%s", noise[unit_random(G_N_ELEMENTS(noise))],
				       newline);
	for (int line = 0; line < lines; line++) {
		int value = unit_random(1000);

		g_string_append_printf(stream, "data:%sé %d%s", unit_random(2) ? " " : "", value,
				       newline);
		g_string_append_printf(expected, "%sé %d%s", line ? "\n" : "<", value,
				       line + 1 == lines ? ">" : "");
	}
	g_string_append(stream, newline);
}

TEST(sse, gives_the_same_events_however_the_stream_is_cut)
{
	static const char *const newlines[] = { "\n", "\r\n", "\r" };

	for (int round = 0; round < 3000; round++) {
		g_autoptr(GString) stream = g_string_new(NULL);
		g_autoptr(GString) expected = g_string_new(NULL);
		g_autoptr(GString) actual = g_string_new(NULL);
		struct sse_parser parser;
		struct error err;

		for (int count = unit_random(6); count; count--)
			add_event(stream, expected, newlines[round % 3]);
		g_string_append(stream, "data: never finished");
		sse_parser_init(&parser, collect, actual);
		for (size_t at = 0, size; at < stream->len; at += size) {
			size = 1 + unit_random((int)MIN(12, stream->len - at));
			g_assert_true(sse_parser_feed(&parser, stream->str + at, size, &err));
		}
		sse_parser_clear(&parser);
		g_assert_cmpstr(actual->str, ==, expected->str);
	}
}

TEST(sse, refuses_a_line_without_end)
{
	g_autofree char *megabyte = g_strnfill(1 << 20, 'x');
	struct sse_parser parser;
	struct error err;
	int fed = 0;

	sse_parser_init(&parser, collect, NULL);
	while (fed < 100 && sse_parser_feed(&parser, megabyte, 1 << 20, &err))
		fed++;
	sse_parser_clear(&parser);
	g_assert_cmpint(fed, ==, SSE_MAX_EVENT_BYTES >> 20);
}
