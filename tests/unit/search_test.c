#include "base/emit.h"
#include "core/search_index.h"
#include "core/search_terms.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

static void assert_words(const char *text, const char *expected)
{
	g_autoptr(GString) words = g_string_new(NULL);

	words_append(words, text, strlen(text));
	g_assert_cmpstr(g_strchomp(words->str), ==, expected);
}

TEST(words, ignore_case_accents_and_width)
{
	assert_words("Crème BRÛLÉE, cre\u0300me", "creme brulee creme");
	assert_words("Straße Łódź Ørsted İstanbul ﬁn", "strasse lodz orsted istanbul fin");
	assert_words("ΟΔΌΣ οδος Ёлка", "οδοσ οδοσ елка");
	assert_words("ＡＢＣ１ soft\u00ADware Acme™ snake_case", "abc1 software acme snake case");
	assert_words("שָׁלוֹם مُحَمَّد हिन्दी", "שלום محمد हिन्दी");
}

TEST(words, are_single_characters_where_there_are_no_spaces)
{
	assert_words("用Python写代码。", "用 python 写 代 码");
	assert_words("ガ ｶﾞ カ", "カ\u3099 カ\u3099 カ");
	assert_words("한글", "\u1112\u1161\u11AB \u1100\u1173\u11AF");
	assert_words("\u1112\u1161\u11AB", "\u1112\u1161\u11AB");
	assert_words("ที่นี่ go🚀", "ที่ นี่ go 🚀");
}

static char *random_text(int max_pieces)
{
	static const char *const pieces[] = { "a",  "ab", "É",	 "e",	   "東", "京",
					      " ",  " ",  " ",	 "*",	   "\"", "#s",
					      "OR", "(",  "NOT", "\u0301", "-" };
	GString *text = g_string_new(NULL);

	for (int left = unit_random(max_pieces + 1); left; left--)
		g_string_append(text, pieces[unit_random(G_N_ELEMENTS(pieces))]);
	return g_string_free(text, false);
}

static bool index_finds(struct db *db, const GArray *terms, const char *text)
{
	static const char empty[] = "INSERT INTO search_word (search_word) VALUES ('delete-all')";
	static const char add[] = "INSERT INTO search_word (rowid, words) VALUES (1, ?1)";
	g_autoptr(GString) words = g_string_new(NULL);
	g_autoptr(GString) query = g_string_new(NULL);
	struct error err;
	bool found;

	words_append(words, text, strlen(text));
	search_terms_append_query(query, terms);
	assert_ok(query_run(db, empty, NULL, &err) && query_run(db, add, ARGS(words->str), &err));
	assert_ok(
		query_exists(db, "SELECT 1 FROM search_word (?1)", ARGS(query->str), &found, &err));
	return found;
}

TEST(search, marks_what_the_index_finds_whatever_is_typed)
{
	auto_fixture struct fixture fixture = fixture_new();
	int found_count = 0;

	for (int round = 0; round < 2000; round++) {
		g_autofree char *typed = random_text(4), *text = random_text(40);
		g_autoptr(GArray) terms = search_terms_parse(typed);
		g_autoptr(GString) snippet = g_string_new("{");

		if (!terms->len)
			continue;
		search_terms_write_snippet(snippet, terms, text, strlen(text));
		g_assert_true(g_utf8_validate(snippet->str, -1, NULL));

		bool is_found = index_finds(fixture.db, terms, text);
		bool is_marked = strstr(snippet->str, "\"is_match\":true");

		/* Of several terms, some may be there without the rest. */
		if (is_found != is_marked && (is_found || terms->len == 1))
			g_error("<%s> in <%s> gives %s", typed, text, snippet->str);
		found_count += is_found;
	}
	g_assert_cmpint(found_count, >, 200);
}

static void scrub_and_catch_up(struct db *db)
{
	struct error err;

	for (bool done = false; !done;)
		assert_ok(search_index_scrub(db, &done, &err));
	for (bool done = false; !done;)
		assert_ok(search_index_advance(db, &done, &err));
}

TEST(search, stays_whole_through_thousands_of_scrubs)
{
	static const char add[] = "INSERT INTO search_entry (session_pk, seq, words)"
				  " VALUES (1, 1, 'kept')";
	static const char check[] = "INSERT INTO search_word (search_word, rank)"
				    " VALUES ('integrity-check', 1)";
	const int rounds = 2100;
	auto_fixture struct fixture fixture = fixture_new();
	struct db *db = fixture.db;
	struct error err;
	int64_t count;

	for (int round = 0; round < rounds; round++) {
		assert_ok(query_run(db, add, NULL, &err));
		scrub_and_catch_up(db);
	}
	assert_ok(query_run(db, check, NULL, &err));
	assert_ok(
		query_integer(db, "SELECT count(*) FROM search_word ('kept')", NULL, &count, &err));
	g_assert_cmpint(count, ==, rounds);
}
