/*
 * json.h - reading JSON. All JSON text becomes a tree here, and nowhere else.
 *
 * A tree belongs to one thread. JSON's null is a NULL pointer, and the getters accept one in
 * place of any object, so lookups can be chained. See emit.h for writing JSON.
 */
#pragma once

#include <json-c/json.h>

#include "base/error.h"

enum {
	JSON_MAX_DEPTH = 128,
	/* An empty object costs about 800 bytes as a tree, so text size alone is no bound. */
	JSON_MAX_VALUES = 500000,
};

#define JSON_TEXT_FLAGS JSON_C_TO_STRING_NOSLASHESCAPE

static inline void drop_json(json_object **value)
{
	json_object_put(*value);
}
#define auto_json __attribute__((cleanup(drop_json)))

/* Parses one RFC 8259 object, in UTF-8, within the limits above. The caller owns *out. */
bool json_parse(const char *text, size_t size, json_object **out, struct error *err);
/* For an object or array that we wrote ourselves. The caller owns the result. */
json_object *json_parse_stored(const char *text);
/* The caller owns the result. */
char *json_to_text(json_object *value);
/* The length of the JSON number that starts text, or 0. */
size_t json_number_length(const char *text, size_t size);

/* These borrow from the object. A missing or mistyped member gives NULL, 0 or false. */
json_object *json_get(json_object *object, const char *key);
const char *json_get_text(json_object *object, const char *key);
int64_t json_get_int(json_object *object, const char *key);
bool json_get_bool(json_object *object, const char *key);
bool json_text_is(json_object *object, const char *key, const char *text);
/* True for a member that is null, too. */
bool json_has(json_object *object, const char *key);
/* The member of `patch` if it has one, even null; else that of `base`. */
json_object *json_pick(json_object *base, json_object *patch, const char *key);
/* Appends a string member whole, even if it holds a NUL. */
void json_append_text(GString *out, json_object *object, const char *key);

/* Anything but an array has no items. */
size_t json_count(json_object *array);
json_object *json_item(json_object *array, size_t index);

/* Declares `item`, and `item`_index beside it. `break` acts as `continue`: return instead. */
#define json_each(item, array)                                                                     \
	for (size_t item##_index = 0; item##_index < json_count(array); item##_index++)            \
		for (json_object *item = json_item(array, item##_index), **item##_once = &item;    \
		     item##_once; item##_once = NULL)

/* Sets a member to a value that the caller goes on owning. */
void json_set(json_object *object, const char *key, json_object *value);
