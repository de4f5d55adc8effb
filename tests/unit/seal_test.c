#include <string.h>

#include "base/seal.h"
#include "tests/unit/unit.h"

TEST(seal, opens_only_what_is_unchanged_under_its_key_and_context)
{
	struct seal_key key = seal_key_from_text("one"), other = seal_key_from_text("two");

	for (int round = 0; round < 2000; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		size_t size;

		unit_random_text(text, 200);

		g_autofree char *sealed = seal_text(&key, "owner", text->str);
		g_autofree char *opened = seal_open(&key, "owner", sealed);
		g_autofree unsigned char *box = g_base64_decode(sealed, &size);
		g_autofree char *cut = g_base64_encode(box, unit_random((int)size));

		box[unit_random((int)size)] ^= 1 << unit_random(8);

		g_autofree char *changed = g_base64_encode(box, size);

		g_assert_cmpstr(opened, ==, text->str);
		g_assert_null(seal_open(&other, "owner", sealed));
		g_assert_null(seal_open(&key, "another owner", sealed));
		g_assert_null(seal_open(&key, "owner", cut));
		g_assert_null(seal_open(&key, "owner", changed));
	}
}

TEST(seal, never_seals_a_text_the_same_way_twice)
{
	struct seal_key key = seal_key_from_text("one");
	g_autofree char *first = seal_text(&key, "owner", "text");
	g_autofree char *second = seal_text(&key, "owner", "text");

	g_assert_cmpstr(first, !=, second);
}

/* Made with Node's crypto module. It pins the format that workspaces have stored. */
TEST(seal, opens_what_another_implementation_sealed)
{
	struct seal_key key = seal_key_from_text("one");
	g_autofree char *opened =
		seal_open(&key, "owner", "jMChft+IgEUBZ1T/7QttqbLlhWpLhJ/WMqPwNLIMMoFOgZlD");

	g_assert_cmpstr(opened, ==, "a secret");
	g_assert_cmpstr(key.id, ==, "ac58160bd216f51f");
}
