#include <string.h>

#include "base/emit.h"
#include "base/timestamp.h"
#include "store/query.h"
#include "tests/unit/unit.h"

static bool parses(const char *text, size_t size)
{
	auto_json json_object *value = NULL;
	struct error err;

	return json_parse(text, size, &value, &err);
}

/* Writes one random value twice: as text with emit, and as a tree with json-c. */
static json_object *emit_random(GString *out, const char *key, int depth)
{
	g_autoptr(GString) text = g_string_new(NULL);
	int64_t number = (unit_random(2000) - 1000) * (INT64_MAX / 1000) >> unit_random(64);
	json_object *value;

	switch (depth == 0 ? 0 : depth > 4 ? 2 + unit_random(3) : unit_random(5)) {
	case 0:
		value = json_object_new_object();
		emit_object(out, key);
		for (int count = unit_random(4); count; count--) {
			g_string_printf(text, "%d", count);
			unit_random_text(text, 3);
			json_object_object_add(value, text->str,
					       emit_random(out, text->str, depth + 1));
		}
		emit_object_end(out);
		return value;
	case 1:
		value = json_object_new_array();
		emit_array(out, key);
		for (int count = unit_random(4); count; count--)
			json_object_array_add(value, emit_random(out, NULL, depth + 1));
		emit_array_end(out);
		return value;
	case 2:
		unit_random_text(text, 8);
		g_string_append_len(text, "\0 ", unit_random(3));
		emit_text_len(out, key, text->str, text->len);
		return json_object_new_string_len(text->str, (int)text->len);
	case 3:
		emit_int(out, key, number);
		return json_object_new_int64(number);
	default:
		emit_null(out, key);
		return NULL;
	}
}

TEST(json, reads_back_whatever_is_emitted)
{
	for (int round = 0; round < 3000; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		auto_json json_object *expected = emit_random(text, NULL, 0);
		auto_json json_object *actual = NULL;
		struct error err;

		g_assert_true(json_parse(text->str, text->len, &actual, &err));
		g_assert_true(json_object_equal(actual, expected));
	}
}

static bool sqlite_finds_valid(sqlite3_stmt *check, const char *text)
{
	sqlite3_reset(check);
	sqlite3_bind_text(check, 1, text, -1, SQLITE_TRANSIENT);
	g_assert_cmpint(sqlite3_step(check), ==, SQLITE_ROW);
	return column_int(check, 0);
}

/* What we accept may be stored and passed on, so another parser has to accept it too. */
TEST(json, accepts_a_damaged_document_only_if_sqlite_does)
{
	static const char damage[] = "\"\\{}[],:'-+.0eENIu/ \ttn";
	sqlite3 *oracle;
	sqlite3_stmt *check;
	int accepted = 0;

	sqlite3_open(":memory:", &oracle);
	sqlite3_prepare_v2(oracle, "SELECT json_valid(?1)", -1, &check, NULL);
	for (int round = 0; round < 30000; round++) {
		g_autoptr(GString) text = g_string_new(NULL);

		json_object_put(emit_random(text, NULL, 0));
		text->str[unit_random((int)text->len)] = damage[unit_random(sizeof(damage) - 1)];
		if (!parses(text->str, text->len))
			continue;
		if (!sqlite_finds_valid(check, text->str))
			g_error("accepted %s", text->str);
		accepted++;
	}
	g_assert_cmpint(accepted, >, 100);
	sqlite3_finalize(check);
	sqlite3_close(oracle);
}

TEST(json, refuses_what_json_c_lets_through)
{
	static const char *const documents[] = {
		"{\"a\":NaN}",	     "{\"a\":-Infinity}",    "{'a':1}",
		"{\"a\":1.}",	     "{\"a\":01.5}",	     "{\"a\":\"\x01\"}",
		"{\"a\\u0000b\":1}", "{\"a\":\"\xc0\x80\"}", "{\"a\":\"\xed\xa0\x80\"}",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(documents); i++)
		g_assert_false(parses(documents[i], strlen(documents[i])));
	g_assert_false(parses("{}\0x", 4));
}

TEST(json, keeps_the_character_that_json_c_cannot_unescape)
{
	/* U+2D800, whose escaped form json-c 0.16 takes for a lone surrogate. */
	auto_json json_object *raw = unit_json("{'a':'\xf0\xad\xa0\x80'}");
	auto_json json_object *lone = unit_json("{'a':'\\ud83d'}");
	g_autofree char *text = json_to_text(raw);

	g_assert_cmpstr(text, ==, "{\"a\":\"\xf0\xad\xa0\x80\"}");
	g_assert_cmpstr(json_get_text(lone, "a"), ==, "\xef\xbf\xbd");
}

TEST(timestamp, reads_back_what_it_writes_and_any_offset)
{
	int64_t parsed;

	for (int round = 0; round < 2000; round++) {
		int64_t time = (int64_t)unit_random(G_MAXINT32) * 2000 + unit_random(1000);

		g_assert_true(timestamp_parse(timestamp_format(time).text, &parsed));
		g_assert_cmpint(parsed, ==, time);
	}
	g_assert_true(timestamp_parse("1970-01-01T02:00:01+02:00", &parsed));
	g_assert_cmpint(parsed, ==, 1000);
}
