#include "base/schema_check.h"

#include <string.h>

#include "base/text.h"
#include "tests/unit/unit.h"

/* `problem` is NULL for a value that has to pass. */
static void check(const char *schema_text, const char *value_text, const char *problem)
{
	auto_json json_object *schema = unit_json(schema_text);
	auto_json json_object *value = unit_json(value_text);
	struct error err;

	g_assert_cmpstr(schema_check(schema, value, &err) ? NULL : err.message, ==, problem);
}

TEST(schema_check, names_the_first_fault_by_its_path)
{
	static const char schema[] =
		"{'properties':{'n':{'type':['integer','null'],'exclusiveMinimum':0},"
		"'list':{'items':{'$ref':'#/$defs/word'},'maxItems':2},'pick':{'enum':[1,'a']},"
		"'either':{'anyOf':[{'type':'string'},{'const':true}]}},'additionalProperties':false,"
		"'$defs':{'word':{'type':'string','pattern':'^[a-z]+$','maxLength':3}}}";

	check(schema, "{'n':2.0,'list':['abc'],'pick':1.0,'either':true}", NULL);
	check(schema, "{'n':null}", NULL);
	check(schema, "{'n':0}", "n breaks its exclusiveMinimum of 0.");
	check(schema, "{'n':1.5}", "n must be of type [ \"integer\", \"null\" ].");
	check(schema, "{'list':['a','B']}", "list.1 must match ^[a-z]+$.");
	check(schema, "{'list':['abcd']}", "list.0 breaks its maxLength of 3.");
	check(schema, "{'list':['a','a','a']}", "list breaks its maxItems of 2.");
	check(schema, "{'pick':2}", "pick must be one of [ 1, \"a\" ].");
	check(schema, "{'either':false}", "either fits none of the forms that are allowed.");
	check(schema, "{'other':1}", "other is not allowed.");
}

TEST(schema_check, ends_on_schemas_that_would_never)
{
	check("{'allOf':[{'$ref':'#'},{'$ref':'#'}]}", "{}", NULL);
	check("{'items':{'pattern':'^(a+)+$'}}", "['aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab']",
	      NULL);
}

static json_object *random_value(int depth)
{
	static const char *const words[] = { "type",  "items", "properties", "anyOf",	"$ref",
					     "enum",  "#",     "required",   "minimum", "pattern",
					     "array", "(",     "#/items",    "object",	"const" };
	json_object *value = NULL;

	switch (depth > 3 ? 2 + unit_random(4) : unit_random(6)) {
	case 0:
		value = json_object_new_object();
		for (int count = unit_random(4); count; count--)
			json_object_object_add(value, words[unit_random(G_N_ELEMENTS(words))],
					       random_value(depth + 1));
		return value;
	case 1:
		value = json_object_new_array();
		for (int count = unit_random(3); count; count--)
			json_object_array_add(value, random_value(depth + 1));
		return value;
	case 2:
		return json_object_new_string(words[unit_random(G_N_ELEMENTS(words))]);
	case 3:
		return json_object_new_int(unit_random(3));
	case 4:
		return json_object_new_boolean(unit_random(2));
	default:
		return NULL;
	}
}

TEST(schema_check, judges_any_value_by_any_schema_and_every_value_fits_its_own_const)
{
	int refused = 0;

	for (int round = 0; round < 20000; round++) {
		auto_json json_object *schema = random_value(0);
		auto_json json_object *value = random_value(0);
		auto_json json_object *exact = json_object_new_object();
		struct error err;

		refused += !schema_check(schema, value, &err);
		json_set(exact, "const", value);
		g_assert_true(schema_check(exact, value, &err));
	}
	g_assert_cmpint(refused, >, 1000);
}

TEST(text, clips_between_characters_and_keeps_both_ends)
{
	for (int round = 0; round < 3000; round++) {
		g_autoptr(GString) text = g_string_new("<");
		g_autoptr(GString) clipped = g_string_new(NULL);
		size_t max_bytes = 3 + unit_random(60);

		unit_random_text(text, 60);
		g_string_append_c(text, '>');
		text_append_clipped(clipped, text->str, text->len, max_bytes);
		g_assert_true(g_utf8_validate(clipped->str, -1, NULL));
		g_assert_true(g_str_has_prefix(clipped->str, "<") &&
			      g_str_has_suffix(clipped->str, ">"));
		g_assert_cmpuint(clipped->len, <=,
				 max_bytes + strlen("\n[999 bytes are left out here.]\n") + 3);
		g_assert_true(text->len > max_bytes || g_string_equal(text, clipped));
	}
}
