#include <string.h>

#include "core/memory_path.h"
#include "tests/unit/unit.h"

/* Whether a segment may hold each is known here, and not worked out as the product does. */
static const struct {
	const char *text;
	bool is_allowed;
} pieces[] = {
	{ "a", true },	      { "Z", true },	   { ".", true },	{ "..", true },
	{ " ", true },	      { "\\", true },	   { "\u00e9", true },	{ "\U0001f600", true },
	{ "notes.md", true }, { "%2f", true },	   { "\n", false },	{ "\x7f", false },
	{ "\u200b", false },  { "\u2028", false }, { "\u2029", false }, { "\u202e", false },
	{ "e\u0301", false }, { "\u212b", false }, { "\xff", false },	{ "\xc2\x85", false },
};
enum { ALLOWED_PIECES = 10 };

static bool append_segment(GString *path)
{
	size_t start = g_string_append_c(path, '/')->len;
	bool is_allowed = true;

	for (int count = unit_random(40) ? 1 + unit_random(12) : 0; count; count--) {
		int index = unit_random(unit_random(100) ? ALLOWED_PIECES : G_N_ELEMENTS(pieces));

		g_string_append(path, pieces[index].text);
		is_allowed &= pieces[index].is_allowed;
	}
	if (!unit_random(30))
		g_string_append_printf(path, "%*s", unit_random(900), "");

	const char *segment = path->str + start;

	return is_allowed && *segment && strcmp(segment, ".") != 0 && strcmp(segment, "..") != 0;
}

TEST(memory_path, is_accepted_just_if_it_keeps_every_rule_and_then_stays_in_its_store)
{
	int accepted = 0, rounds = 5000;

	for (int round = 0; round < rounds; round++) {
		g_autoptr(GString) path = g_string_new(unit_random(50) ? "" : "a");
		int segments = unit_random(24);
		bool is_valid = !path->len && segments >= 1 && segments <= 20;
		struct error err;

		while (segments--)
			is_valid &= append_segment(path);
		is_valid &= path->len <= 1024;
		g_assert_cmpint(memory_path_check(path->str, &err), ==, is_valid);
		if (!is_valid) {
			g_assert_cmpstr(err.field, ==, "path");
			continue;
		}

		g_autofree char *canonical = g_canonicalize_filename(path->str, "/");
		g_autofree char *copy = memory_path_for_conflict(path->str, "tag");
		g_autofree char *directory = g_path_get_dirname(path->str);
		g_autofree char *copy_directory = g_path_get_dirname(copy);

		g_assert_cmpstr(canonical, ==, path->str);
		g_assert_cmpstr(copy_directory, ==, directory);
		g_assert_cmpint(memory_path_check(copy, &err), ==, strlen(copy) <= 1024);
		accepted++;
	}
	g_assert_cmpint(accepted, >, rounds / 5);
	g_assert_cmpint(accepted, <, rounds * 4 / 5);
}

TEST(memory_path, of_a_conflict_keeps_the_extension)
{
	static const char *const cases[][2] = {
		{ "/a.b/c.md", "/a.b/c.conflict-1.md" },
		{ "/a.b/c", "/a.b/c.conflict-1" },
		{ "/.profile", "/.profile.conflict-1" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = memory_path_for_conflict(cases[i][0], "1");

		g_assert_cmpstr(path, ==, cases[i][1]);
	}
}

TEST(memory_path, slug_is_always_a_plain_file_name)
{
	g_autofree char *example = memory_path_slug(" User's  Preferences/2 ");

	g_assert_cmpstr(example, ==, "user-s-preferences-2");
	for (int round = 0; round < 2000; round++) {
		g_autoptr(GString) name = g_string_new(NULL);

		unit_random_text(name, round % 2 ? 8 : 4000);

		g_autofree char *slug = memory_path_slug(name->str);

		g_assert_true(g_regex_match_simple("^[a-z0-9]+(-[a-z0-9]+)*$", slug, 0, 0));
		g_assert_cmpuint(strlen(slug), <, 250);
	}
}
