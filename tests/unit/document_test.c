#include <string.h>

#include "base/document.h"
#include "tests/unit/unit.h"

static void assert_loads(const char *yaml, const char *json)
{
	auto_document struct document doc = { 0 };
	struct error err;

	if (!document_parse_yaml(&doc, yaml, strlen(yaml), &err))
		g_error("%s", err.message);
	assert_json(doc.root, json);
}

static void assert_refused(const char *yaml, const char *message)
{
	auto_document struct document doc = { 0 };
	struct error err;

	g_assert_false(document_parse_yaml(&doc, yaml, strlen(yaml), &err));
	assert_contains(err.message, message);
}

TEST(yaml, types_only_plain_scalars)
{
	assert_loads("a: [1, -2.5, true, False, ~, null, no, '1', !!str 2, 007, 1.2.3]\nb:",
		     "{'a':[1,-2.5,true,false,null,null,'no','1','2','007','1.2.3'],'b':null}");
	assert_loads("# nothing\n", "{}");
}

TEST(yaml, lets_own_keys_win_over_merges_and_earlier_merges_over_later)
{
	assert_loads("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}",
		     "{'x':{'a':1,'b':1},'y':{'b':2,'c':2},'z':{'a':3,'b':1,'c':2}}");
}

TEST(yaml, refuses_what_would_be_misread_and_gives_the_line)
{
	assert_refused("a: 1\nb: 2\na: 3", "line 3: the key \"a\" appears twice");
	assert_refused("a: &a [*a]", "line 1: *a does not refer");
	assert_refused("a: 1\n---\nb: 2", "line 2: a second document");
	assert_refused("a:\n  <<: 1", "<< takes a mapping");
	assert_refused("```yaml\na: 1\n```", "remove a code fence");
	assert_refused("a: 1\nb:\xc2\xa0x\nc: 3", "Line 2 has a no-break space");
	assert_refused("- a", "line 1: expected `key: value`");
	assert_refused("a: \xe9t\xe9", "UTF-8");
}

TEST(yaml, refuses_aliases_that_expand_without_bound)
{
	g_autoptr(GString) wide = g_string_new("k0: &k0 x\n");
	g_autoptr(GString) deep = g_string_new("k0: &k0 x\n");

	for (int i = 1; i < 100; i++) {
		g_string_append_printf(wide, "k%d: &k%d [*k%d, *k%d]\n", i, i, i - 1, i - 1);
		g_string_append_printf(deep, "k%d: &k%d [*k%d]\n", i, i, i - 1);
	}
	assert_refused(wide->str, "expands to more than");
	assert_refused(deep->str, "levels deep");
}

TEST(yaml, gives_a_tree_or_a_reason_for_any_input)
{
	static const char *const pieces[] = { "a", "b: ", "\n",	  "  ",	 "- ",	"[",
					      "]", "{",	  "}",	  ", ",	 "&x ", "*x",
					      "'", "|",	  "<<: ", "---", "1" };
	int loaded = 0;

	for (int round = 0; round < 20000; round++) {
		g_autoptr(GString) yaml = g_string_new("k: ");
		auto_document struct document doc = { 0 };
		struct error err = { 0 };

		for (int count = unit_random(10); count; count--)
			g_string_append(yaml, pieces[unit_random(G_N_ELEMENTS(pieces))]);
		if (document_parse_yaml(&doc, yaml->str, yaml->len, &err))
			loaded += json_has(doc.root, "k");
		else
			g_assert_true(g_str_has_prefix(err.message, "line "));
	}
	g_assert_cmpint(loaded, >, 1000);
}
