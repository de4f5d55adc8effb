#include "core/snapshot_entry.h"
#include "tests/unit/unit.h"

TEST(snapshot_spell, makes_any_name_text_and_loses_nothing)
{
	static const char *const pieces[] = {
		"\\", "x", "e9", "\xe9", "é", "\xc3", "\xf0\x9f", "/"
	};

	for (int round = 0; round < 2000; round++) {
		g_autoptr(GString) name = g_string_new(NULL);

		for (int left = unit_random(10); left; left--)
			g_string_append(name, pieces[unit_random(G_N_ELEMENTS(pieces))]);

		g_autofree char *spelled = snapshot_spell(name->str);
		g_autofree char *bytes = snapshot_unspell(spelled);

		g_assert_true(g_utf8_validate(spelled, -1, NULL));
		g_assert_cmpstr(bytes, ==, name->str);
	}
}
