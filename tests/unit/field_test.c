#include "base/schema.h"
#include "fcgi/query_string.h"
#include "tests/unit/unit.h"

struct sample {
	const char *name;
	int64_t count;
	bool flag;
	json_object *tags;
};

static const struct field sample_fields[] = {
	{ FIELD(sample, name), .required = true, .max = 3, .doc = "Short." },
	{ FIELD(sample, count) },
	{ FIELD(sample, flag) },
	{ FIELD(sample, tags), .types = FIELD_ARRAY,
	  ITEMS(.types = FIELD_TEXT, CHOICES("x", "y")) },
	{ 0 },
};

static void assert_refused(const char *json, const char *message)
{
	auto_json json_object *object = unit_json(json);
	struct sample sample = { 0 };
	struct error err;

	g_assert_false(field_decode(sample_fields, object, &sample, &err));
	g_assert_cmpstr(err.message, ==, message);
	g_assert_null(sample.name);
}

TEST(field, fills_what_is_given_and_leaves_the_rest)
{
	auto_json json_object *object = unit_json("{'name':'äöü','count':null,'flag':true}");
	struct sample sample = { .count = 7 };
	struct error err;

	g_assert_true(field_decode(sample_fields, object, &sample, &err));
	g_assert_cmpstr(sample.name, ==, "äöü");
	g_assert_cmpint(sample.count, ==, 7);
	g_assert_true(sample.flag);
}

TEST(field, coerces_nothing_and_fills_nothing_when_it_refuses)
{
	assert_refused("{'name':'a','count':'1'}", "count must be an integer.");
	assert_refused("{'name':'a','count':1.5}", "count must be an integer.");
	assert_refused("{'name':'a','count':99999999999999999999}",
		       "count must be at most 9223372036854775806.");
	assert_refused("{'name':'a','flag':'false'}", "flag must be true or false.");
	assert_refused("{'name':'a','tags':['x','z']}", "tags.1 must be one of: x, y.");
	assert_refused("{'name':'abcd'}", "name may have at most 3 characters.");
	assert_refused("{'name':null}", "name is required.");
}

TEST(schema, describes_a_table)
{
	g_autoptr(GString) text = g_string_new(NULL);

	schema_write(text, NULL, sample_fields);

	auto_json json_object *schema = json_parse_stored(text->str);

	assert_json(schema, "{'type':'object','required':['name'],'properties':{"
			    "'name':{'type':'string','description':'Short.'},"
			    "'count':{'type':'integer'},'flag':{'type':'boolean'},"
			    "'tags':{'type':'array','items':{'type':'string','enum':['x','y']}}}}");
}

TEST(query_string, types_values_and_takes_lists_in_every_spelling)
{
	auto_json json_object *query = NULL;
	struct error err;

	g_assert_true(query_string_parse(
		"name=7&count=7&flag=True&tags%5B%5D=x&tags[]=y&tags=x&page=", sample_fields,
		&query, &err));
	assert_json(query, "{'name':'7','count':7,'flag':true,'tags':['x','y','x']}");
}

TEST(query_string, reads_back_any_escaped_text)
{
	for (int round = 0; round < 2000; round++) {
		g_autoptr(GString) text = g_string_new("&=+%");
		auto_json json_object *query = NULL;
		struct error err;

		unit_random_text(text, 10);

		g_autofree char *escaped = g_uri_escape_string(text->str, NULL, false);
		g_autofree char *pair = g_strconcat("name=", escaped, NULL);

		g_assert_true(query_string_parse(pair, sample_fields, &query, &err));
		g_assert_cmpstr(json_get_text(query, "name"), ==, text->str);
	}
}

TEST(error, cuts_a_long_message_between_characters)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct error err;

	for (int i = 0; i < 400; i++)
		g_string_append(text, "😀");
	error_set(&err, ERR_INVALID, NULL, "%s", text->str);
	g_assert_true(g_utf8_validate(err.message, -1, NULL));
	g_assert_cmpint(g_utf8_strlen(err.message, -1), ==, (sizeof(err.message) - 1) / 4);
}
