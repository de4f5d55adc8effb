/* query_string.h - a URL's query as a JSON object, for the same tables that check bodies. */
#pragma once

#include "base/field.h"

/*
 * `table` says which values are numbers, booleans or lists. A list is given by repeating its
 * key, with or without "[]". An empty value is absent. The caller owns *out and validates it.
 */
bool query_string_parse(const char *text, const struct field *table, json_object **out,
			struct error *err);
/* Adds one decoded pair to `query`. Takes any [] off `key`. */
bool query_string_add(json_object *query, const struct field *table, char *key, const char *value,
		      struct error *err);
