#include "fcgi/query_string.h"

#include <string.h>

/* Text that does not fit the field stays text, for validation to refuse. */
static json_object *convert(const char *text, unsigned types)
{
	gint64 number;

	if (types & FIELD_INTEGER &&
	    g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL))
		return json_object_new_int64(number);
	if (types & FIELD_BOOL && !g_ascii_strcasecmp(text, "true"))
		return json_object_new_boolean(true);
	if (types & FIELD_BOOL && !g_ascii_strcasecmp(text, "false"))
		return json_object_new_boolean(false);
	return json_object_new_string(text);
}

bool query_string_add(json_object *query, const struct field *table, char *key, const char *value,
		      struct error *err)
{
	if (g_str_has_suffix(key, "[]"))
		key[strlen(key) - strlen("[]")] = '\0';
	/* Older official SDKs add beta=true to every URL. */
	if (!*value || !strcmp(key, "beta"))
		return true;

	const struct field *field = field_find(table, key);
	unsigned types = field ? field_types(field) : FIELD_TEXT;

	if (types == FIELD_ARRAY) {
		if (!json_has(query, key))
			json_object_object_add(query, key, json_object_new_array());
		json_object_array_add(json_get(query, key), json_object_new_string(value));
		return true;
	}
	if (json_has(query, key))
		return fail_field(err, key, "is given twice.");
	json_object_object_add(query, key, convert(value, types));
	return true;
}

bool query_string_parse(const char *text, const struct field *table, json_object **out,
			struct error *err)
{
	auto_json json_object *query = json_object_new_object();
	GUriParamsIter pairs;

	g_uri_params_iter_init(&pairs, text, -1, "&", G_URI_PARAMS_WWW_FORM);
	for (;;) {
		g_autoptr(GError) problem = NULL;
		g_autofree char *key = NULL;
		g_autofree char *value = NULL;

		if (g_uri_params_iter_next(&pairs, &key, &value, &problem)) {
			if (!query_string_add(query, table, key, value, err))
				return false;
		} else if (problem) {
			return fail(err, ERR_INVALID, "The query string is malformed: %s.",
				    problem->message);
		} else {
			*out = g_steal_pointer(&query);
			return true;
		}
	}
}
