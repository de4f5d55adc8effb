#include "core/skill_header.h"

#include <string.h>

#include "tests/unit/unit.h"

static void assert_reads(const char *text, const char *description)
{
	struct skill_header header = { 0 };
	struct error err;

	if (!skill_header_parse(text, strlen(text), "Set_Up", &header, &err))
		g_error("%s: %s", text, err.message);
	g_assert_cmpstr(header.name, ==, "set-up");
	g_assert_cmpstr(header.description, ==, description);
	skill_header_clear(&header);
}

static void assert_refused(const char *text, const char *reason)
{
	struct skill_header header = { 0 };
	struct error err;

	g_assert_false(skill_header_parse(text, strlen(text), NULL, &header, &err));
	assert_contains(err.message, reason);
}

TEST(skill_header, keeps_the_whole_description_however_it_is_written)
{
	static const char *const forms[][2] = {
		{ "Set up: hooks and servers", "Set up: hooks and servers" },
		{ ">-\n  Set up:\n  hooks", "Set up: hooks" },
		{ "|\n  Set up:\n  # hooks", "Set up:\n# hooks" },
		{ ">\n\tSet up:\n\thooks", "Set up: hooks" },
		{ "Set up\n  hooks: and\n  servers", "Set up hooks: and servers" },
		{ "\n  Set up hooks", "Set up hooks" },
		{ "\"Set up:\\thooks\" # why", "Set up:\thooks" },
		{ "'It''s for\n  hooks'", "It's for hooks" },
		{ "\"Hooks\" and 'servers'", "\"Hooks\" and 'servers'" },
		{ "[beta] *Fixes* C# rule #12 # why", "[beta] *Fixes* C# rule #12" },
		{ "Hooks\n# why", "Hooks" },
		{ "2024", "2024" },
	};
	static const char *const line_ends[] = { "\n", "\r\n", "\r" };

	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
		for (size_t j = 0; j < G_N_ELEMENTS(line_ends); j++) {
			g_autoptr(GString) text = g_string_new(j ? "\xef\xbb\xbf" : "\n");

			g_string_append_printf(text,
					       "--- \nargument-hint: [a] [b]\ndescription: %s\n"
					       "metadata:\n  name: other\n  description: other\n"
					       "Name: Set Up\n---\ndescription: of the body\n---\n",
					       forms[i][0]);
			g_string_replace(text, "\n", line_ends[j], 0);
			assert_reads(text->str, forms[i][1]);
		}
	}
}

TEST(skill_header, takes_a_missing_name_from_the_folder)
{
	assert_reads("---\ndescription: Hooks\n---", "Hooks");
}

TEST(skill_header, takes_what_was_pasted_in)
{
	assert_reads("---\n---\ndescription:\xc2\xa0Hooks\nname:\xc2\xa0set-up\n---\n", "Hooks");
}

TEST(skill_header, says_what_is_wrong)
{
	assert_refused("", "must start with");
	assert_refused("# Title\n", "must start with");
	assert_refused("---\nname: a\ndescription: b\n", "to end its front matter");
	assert_refused("---\nname: a\ndescription:\n---\n", "no description");
	assert_refused("---\n---\nBody\n", "no description");
	assert_refused("---\ndescription: b\n---\n", "no name");
	assert_refused("---\nname: ../a\ndescription: b\n---\n", "not \"../a\"");
	assert_refused("---\nname: a\nname: b\ndescription: b\n---\n", "more than one name");
	assert_refused("---\nname: a\ndescription: caf\xe9\n---\n", "UTF-8");
}

TEST(skill_header, gives_usable_values_or_a_reason_for_any_text)
{
	for (int round = 0; round < 500; round++) {
		g_autoptr(GString) text = g_string_new("---\nname: a");
		struct skill_header header = { 0 };
		struct error err;

		unit_random_text(text, 1);
		unit_random_text(g_string_append(text, "\ndescription: "), 30);
		g_string_append(text, "\n---\n");
		if (!skill_header_parse(text->str, text->len, NULL, &header, &err)) {
			g_assert_cmpint(err.kind, ==, ERR_INVALID);
			continue;
		}
		g_assert_cmpuint(strspn(header.name, "a"), ==, strlen(header.name));
		g_assert_true(*header.description && g_utf8_validate(header.description, -1, NULL));
		skill_header_clear(&header);
	}
}
