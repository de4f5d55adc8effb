#include "fcgi/openapi/openapi.h"

#include "base/schema.h"
#include "fcgi/openapi/shorthand.h"
#include "fcgi/route.h"
#include "tests/unit/unit.h"

static void assert_written(const GString *text, const char *expected)
{
	auto_json json_object *written = json_parse_stored(text->str);

	assert_json(written, expected);
}

/* A row that an earlier one hides would be in the document, but could not be reached. */
static void assert_reachable(const struct route *route)
{
	g_autofree char *method = g_strconcat("METHOD=", route->method, NULL);
	g_autofree char *path = g_strconcat("PATH=", route->path, NULL);
	struct request req = { .variables = (char *[]){ method, path, NULL } };
	struct error err;

	g_assert_true(route_find(&req, &err));
	g_assert_true(req.route == route);
	for (size_t i = 0; i < REQUEST_MAX_PARAMS; i++)
		g_free(req.params[i]);
}

TEST(openapi, lists_every_route_of_the_router)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct error err;

	g_assert_true(openapi_write(text, &err));

	auto_json json_object *document = json_parse_stored(text->str);
	const struct route *route;

	for (size_t i = 0; (route = route_at(i)); i++) {
		g_autofree char *method = g_ascii_strdown(route->method, -1);
		json_object *item = json_get(json_get(document, "paths"), route->path);

		g_assert_true(json_text_is(json_get(item, method), "summary", route->summary));
		assert_reachable(route);
	}
}

TEST(shorthand, expands_to_json_schema)
{
	auto_json json_object *shorthand =
		unit_json("{'properties':{'at':'Time | null -- When.','tags?':['string']}}");
	g_autoptr(GString) text = g_string_new(NULL);

	shorthand_write(text, NULL, shorthand);
	assert_written(
		text, "{'type':'object','required':['at'],'properties':{"
		      "'at':{'anyOf':[{'$ref':'#/components/schemas/Time'},{'type':'null'}],"
		      "'description':'When.'},'tags':{'type':'array','items':{'type':'string'}}}}");
}

TEST(schema, exactly_has_unions_variants_bounds_and_nulls)
{
	static const struct field members[] = {
		{ MEMBER("size", FIELD_INTEGER), .max = 9 },
		{ MEMBER("colour", FIELD_TEXT), .unsupported = "boxes are grey" },
		{ 0 },
	};
	static const struct variant variants[] = {
		{ "box", .members = members },
		{ "ball", .unsupported = "it would roll" },
		{ .type = "none" },
		{ 0 },
	};
	g_autoptr(GString) text = g_string_new(NULL);

	schema_write_exact(text, NULL,
			   &(struct field){ .types = FIELD_TEXT | FIELD_OBJECT,
					    .min = 1,
					    .variants = variants });
	assert_written(text,
		       "{'anyOf':[{'type':'string','minLength':1},"
		       "{'title':'box','type':'object','required':['type'],'properties':{"
		       "'type':{'const':'box'},"
		       "'size':{'type':['integer','null'],'minimum':0,'maximum':9}}},"
		       "{'title':'none','type':'object','required':['type'],"
		       "'properties':{'type':{'const':'none'}},'additionalProperties':false}]}");
}
