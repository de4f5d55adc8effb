#include "fcgi/openapi/spelling.h"

#include "base/schema.h"
#include "fcgi/openapi/shorthand.h"

static void add_alternative(json_object *properties, const char *name, json_object *alternative)
{
	json_object *known = json_get(properties, name);
	json_object *either = json_object_new_object(), *list = json_object_new_array();

	json_object_array_add(list, json_object_get(known));
	json_object_array_add(list, json_object_get(alternative));
	json_object_object_add(either, "anyOf", list);
	if (json_get(known, "description")) {
		json_set(either, "description", json_get(known, "description"));
		json_object_object_del(known, "description");
	}
	json_object_object_add(properties, name, either);
}

/* Every member that `path` leads to, through any arrays and unions, may also be `alternative`. */
static void widen(json_object *schema, char **path, json_object *alternative, bool adds)
{
	json_object *properties = json_get(schema, "properties");

	json_each(member, json_get(schema, "anyOf"))
		widen(member, path, alternative, adds);
	if (json_get(schema, "items"))
		widen(json_get(schema, "items"), path, alternative, adds);
	if (!properties)
		return;
	if (path[1])
		widen(json_get(properties, path[0]), path + 1, alternative, adds);
	else if (json_get(properties, path[0]))
		add_alternative(properties, path[0], alternative);
	else if (adds)
		json_set(properties, path[0], alternative);
}

static void add_spelling(json_object *schema, const char *where, json_object *shorthand)
{
	bool adds = *where == '+';
	g_auto(GStrv) path = g_strsplit(where + adds, ".", -1);
	g_autoptr(GString) text = g_string_new(NULL);

	shorthand_write(text, NULL, shorthand);

	auto_json json_object *alternative = json_parse_stored(text->str);

	widen(schema, path, alternative, adds || !path[1]);
}

json_object *spelling_schema_new(const struct field *table, json_object *spellings)
{
	g_autoptr(GString) text = g_string_new(NULL);

	schema_write_exact(text, NULL, &(struct field){ .types = FIELD_OBJECT, .members = table });

	json_object *schema = json_parse_stored(text->str);

	if (spellings) {
		json_object_object_foreach(spellings, where, shorthand)
			add_spelling(schema, where, shorthand);
	}
	return schema;
}
