#include "base/field.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* The way from the root to a value. It is only spelled out when something is wrong. */
struct path {
	const struct path *parent;
	const char *key; /* NULL for an array item */
	size_t index;
};

static bool check_value(const struct field *field, json_object *value, const struct path *path,
			struct error *err);

static void spell_path(GString *out, const struct path *path)
{
	if (!path)
		return;
	spell_path(out, path->parent);
	if (path->parent)
		g_string_append_c(out, '.');
	if (path->key)
		g_string_append(out, path->key);
	else
		g_string_append_printf(out, "%zu", path->index);
}

G_GNUC_PRINTF(5, 6)
static bool refuse(struct error *err, const struct path *path, const char *code, const char *rule,
		   const char *fmt, ...)
{
	g_autoptr(GString) where = g_string_new(NULL);
	va_list args;

	spell_path(where, path);
	va_start(args, fmt);
	g_autofree char *problem = g_strdup_vprintf(fmt, args);
	va_end(args);
	error_set_field(err, where->str, "%s", problem);
	err->code = code;
	err->rule = rule;
	return false;
}

static void list_add(GString *list, const char *separator, const char *word)
{
	g_string_append_printf(list, "%s%s", list->len ? separator : "", word);
}

const struct field *field_find(const struct field *table, const char *name)
{
	for (const struct field *field = table; field && field->name; field++) {
		if (!strcmp(field->name, name))
			return field;
	}
	return NULL;
}

unsigned field_types(const struct field *field)
{
	static const unsigned implied[SLOT_JSON + 1] = {
		[SLOT_TEXT] = FIELD_TEXT, [SLOT_INTEGER] = FIELD_INTEGER, [SLOT_BOOL] = FIELD_BOOL
	};

	return implied[field->slot] ?: field->types;
}

static unsigned type_of(json_object *value)
{
	static const unsigned types[] = {
		[json_type_boolean] = FIELD_BOOL,  [json_type_int] = FIELD_INTEGER | FIELD_NUMBER,
		[json_type_double] = FIELD_NUMBER, [json_type_object] = FIELD_OBJECT,
		[json_type_array] = FIELD_ARRAY,   [json_type_string] = FIELD_TEXT,
	};

	return types[json_object_get_type(value)] | FIELD_ANY;
}

static bool check_type(const struct field *field, json_object *value, const struct path *path,
		       struct error *err)
{
	static const char *const names[] = { "a string",  "an integer", "true or false",
					     "an object", "an array",	"a number" };

	if (type_of(value) & field_types(field))
		return true;

	g_autoptr(GString) expected = g_string_new(NULL);
	for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++) {
		if (field_types(field) & 1U << bit)
			list_add(expected, " or ", names[bit]);
	}
	return refuse(err, path, field->code, "invalid_type", "must be %s.", expected->str);
}

static bool check_size(const struct field *field, int64_t size, const char *unit,
		       const struct path *path, struct error *err)
{
	if (size < field->min && field->min == 1)
		return refuse(err, path, field->code, "too_small", "cannot be empty.");
	if (size < field->min)
		return refuse(err, path, field->code, "too_small", "needs at least %" PRId64 " %s.",
			      field->min, unit);
	if (field->max && size > field->max)
		return refuse(err, path, field->code, "too_big", "may have at most %" PRId64 " %s.",
			      field->max, unit);
	return true;
}

static bool check_text(const struct field *field, json_object *value, const struct path *path,
		       struct error *err)
{
	const char *text = json_object_get_string(value);
	size_t size = json_object_get_string_len(value);

	if (!field->binary && strlen(text) != size)
		return refuse(err, path, field->code, "invalid_value",
			      "cannot hold a NUL character.");
	if (field->choices && !g_strv_contains(field->choices, text)) {
		g_autofree char *choices = g_strjoinv(", ", (char **)field->choices);

		return refuse(err, path, field->code, "invalid_enum_value", "must be one of: %s.",
			      choices);
	}
	/* In a field that takes text or a list, the bounds are the list's. */
	return field->items ||
	       check_size(field, (int64_t)text_length(text, size), "characters", path, err);
}

static bool check_number(const struct field *field, json_object *value, const struct path *path,
			 struct error *err)
{
	int64_t number = json_object_get_int64(value);
	/* json-c saturates, so the largest value stands for all that overflow. */
	int64_t max = field->max ?: INT64_MAX - 1;

	if (number < field->min || json_object_get_double(value) < (double)field->min)
		return refuse(err, path, field->code, "too_small", "must be at least %" PRId64 ".",
			      field->min);
	if (number > max)
		return refuse(err, path, field->code, "too_big", "must be at most %" PRId64 ".",
			      max);
	return true;
}

static bool check_array(const struct field *field, json_object *array, const struct path *path,
			struct error *err)
{
	if (!check_size(field, (int64_t)json_count(array), "items", path, err))
		return false;
	json_each(item, array) {
		struct path here = { path, NULL, item_index };

		if (field->items && !check_value(field->items, item, &here, err))
			return false;
	}
	return true;
}

static bool check_map(const struct field *field, json_object *map, const struct path *path,
		      struct error *err)
{
	json_object_object_foreach(map, key, value) {
		struct path here = { path, key, 0 };

		if (value && !check_value(field->items, value, &here, err))
			return false;
	}
	return true;
}

/* `owner` is the field that holds the object, or NULL at the root. */
static bool check_members(const struct field *owner, const struct field *table, json_object *object,
			  const struct path *path, struct error *err)
{
	bool tagged = owner && owner->variants;

	json_object_object_foreach(object, key, value) {
		const struct field *field = field_find(table, key);
		struct path here = { path, key, 0 };

		if (!field && !(tagged && !strcmp(key, "type")))
			return refuse(err, &here, owner ? owner->unknown_code : NULL,
				      "unrecognized_keys", "is not a known field.");
		if (field && value && !check_value(field, value, &here, err))
			return false;
	}
	for (const struct field *field = table; field && field->name; field++) {
		struct path here = { path, field->name, 0 };

		if (field->required && !json_get(object, field->name))
			return refuse(err, &here, NULL, "required", "is required.");
	}
	return true;
}

static bool check_variant(const struct field *field, json_object *object, const struct path *path,
			  struct error *err)
{
	struct path here = { path, "type", 0 };
	const struct variant *variant = field->variants;

	while (variant->type && !json_text_is(object, "type", variant->type))
		variant++;
	if (variant->unsupported)
		return refuse(err, &here, field->code, "invalid_value", "cannot be %s: %s.",
			      variant->type, variant->unsupported);
	if (variant->type)
		return check_members(field, variant->members, object, path, err);

	g_autoptr(GString) choices = g_string_new(NULL);
	for (variant = field->variants; variant->type; variant++) {
		if (!variant->unsupported)
			list_add(choices, ", ", variant->type);
	}
	return refuse(err, &here, field->code, "invalid_enum_value", "must be one of: %s.",
		      choices->str);
}

static bool check_object(const struct field *field, json_object *object, const struct path *path,
			 struct error *err)
{
	if (field->variants)
		return check_variant(field, object, path, err);
	if (field->members)
		return check_members(field, field->members, object, path, err);
	return !field->items || check_map(field, object, path, err);
}

static bool check_value(const struct field *field, json_object *value, const struct path *path,
			struct error *err)
{
	if (field->unsupported) {
		if (json_object_is_type(value, json_type_array) && !json_count(value))
			return true;
		return refuse(err, path, field->code, "invalid_value", "is not supported: %s.",
			      field->unsupported);
	}
	if (field_types(field) == FIELD_ANY)
		return true;
	if (!check_type(field, value, path, err))
		return false;

	switch (json_object_get_type(value)) {
	case json_type_string:
		return check_text(field, value, path, err);
	case json_type_int:
	case json_type_double:
		return check_number(field, value, path, err);
	case json_type_array:
		return check_array(field, value, path, err);
	case json_type_object:
		return check_object(field, value, path, err);
	default:
		return true;
	}
}

static void fill_slot(const struct field *field, json_object *value, void *slot)
{
	switch (field->slot) {
	case SLOT_TEXT:
		*(const char **)slot = json_object_get_string(value);
		break;
	case SLOT_INTEGER:
		*(int64_t *)slot = json_object_get_int64(value);
		break;
	case SLOT_BOOL:
		*(bool *)slot = json_object_get_boolean(value);
		break;
	case SLOT_JSON:
		*(json_object **)slot = value;
		break;
	case SLOT_NONE:
		break;
	}
}

bool field_decode(const struct field *table, json_object *object, void *out, struct error *err)
{
	if (!json_object_is_type(object, json_type_object))
		return refuse(err, NULL, NULL, "invalid_type", "must be an object.");
	if (!check_members(NULL, table, object, NULL, err))
		return false;
	for (const struct field *field = table; out && field && field->name; field++) {
		json_object *value = json_get(object, field->name);

		if (value)
			fill_slot(field, value, (char *)out + field->offset);
	}
	return true;
}
