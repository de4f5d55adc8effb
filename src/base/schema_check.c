#include "base/schema_check.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* Combinators and references can make the work exponential, or endless. */
enum { MAX_STEPS = 200000, MAX_DEPTH = 256 };

struct check {
	json_object *root;
	GString *path;
	GHashTable *patterns; /* compiled, or NULL for one that proves nothing */
	int steps, depth;
	bool gave_up;
	struct error *err;
};

static bool check_value(struct check *check, json_object *schema, json_object *value);

#define refuse(check, ...) fail_field((check)->err, (check)->path->str, __VA_ARGS__)

static bool is_number(json_object *value)
{
	return json_object_is_type(value, json_type_int) ||
	       json_object_is_type(value, json_type_double);
}

static bool has_type(json_object *value, json_object *type)
{
	const char *name = json_object_get_string(type) ?: "";
	double number = json_object_get_double(value);

	json_each(choice, type) {
		if (has_type(value, choice))
			return true;
	}
	if (!strcmp(name, "integer"))
		return is_number(value) && number == trunc(number);
	if (!strcmp(name, "number"))
		return is_number(value);
	return !strcmp(name, json_type_to_name(json_object_get_type(value)));
}

static bool equals(json_object *a, json_object *b)
{
	if (is_number(a) && is_number(b))
		return json_object_get_double(a) == json_object_get_double(b);
	return json_object_equal(a, b);
}

static bool is_among(struct check *check, json_object *value, json_object *choices)
{
	check->steps += (int)json_count(choices) / 16;
	json_each(choice, choices) {
		if (equals(value, choice))
			return true;
	}
	return false;
}

static bool check_bounds(struct check *check, json_object *schema, const char *low,
			 const char *high, double measure)
{
	json_object *min = json_get(schema, low), *max = json_get(schema, high);
	bool strict = g_str_has_prefix(low, "exclusive");
	double floor = json_object_get_double(min), ceiling = json_object_get_double(max);

	if (is_number(min) && (measure < floor || (strict && measure == floor)))
		return refuse(check, "breaks its %s of %s.", low, json_object_get_string(min));
	if (is_number(max) && (measure > ceiling || (strict && measure == ceiling)))
		return refuse(check, "breaks its %s of %s.", high, json_object_get_string(max));
	return true;
}

static void free_pattern(void *regex)
{
	if (regex)
		g_regex_unref(regex);
}

static GRegex *compile(struct check *check, const char *pattern)
{
	if (!g_hash_table_contains(check->patterns, pattern)) {
		g_autofree char *bounded = g_strconcat("(*LIMIT_MATCH=10000)", pattern, NULL);

		g_hash_table_insert(check->patterns, (void *)pattern,
				    g_regex_new(bounded, 0, 0, NULL));
	}
	return g_hash_table_lookup(check->patterns, pattern);
}

static bool check_string(struct check *check, json_object *schema, json_object *value)
{
	const char *pattern = json_get_text(schema, "pattern");
	size_t size = json_object_get_string_len(value);
	const char *text = json_object_get_string(value);

	if (!check_bounds(check, schema, "minLength", "maxLength", (double)text_length(text, size)))
		return false;
	if (!pattern)
		return true;

	/* A pattern that PCRE cannot compile, or match within its limit, proves nothing. */
	GRegex *regex = compile(check, pattern);
	g_autoptr(GError) problem = NULL;

	if (!regex || g_regex_match_full(regex, text, (gssize)size, 0, 0, NULL, &problem))
		return true;
	if (problem)
		g_hash_table_insert(check->patterns, (void *)pattern, NULL);
	return problem || refuse(check, "must match %s.", pattern);
}

static bool check_child(struct check *check, const char *name, json_object *schema,
			json_object *value)
{
	size_t length = check->path->len;

	g_string_append_printf(check->path, "%s%.64s", length ? "." : "", name);

	bool ok = check_value(check, schema, value);

	g_string_truncate(check->path, length);
	return ok;
}

static bool check_array(struct check *check, json_object *schema, json_object *array)
{
	json_object *prefix = json_get(schema, "prefixItems");

	if (!check_bounds(check, schema, "minItems", "maxItems", (double)json_count(array)))
		return false;
	json_each(item, array) {
		char index[sizeof("18446744073709551615")];

		g_snprintf(index, sizeof(index), "%zu", item_index);
		if (!check_child(check, index,
				 json_item(prefix, item_index) ?: json_get(schema, "items"), item))
			return false;
		if (check->gave_up)
			return true;
	}
	return true;
}

static bool check_object(struct check *check, json_object *schema, json_object *object)
{
	/* Keys that patternProperties covers are not additional, and we do not tell which. */
	json_object *others = json_has(schema, "patternProperties")
				      ? NULL
				      : json_get(schema, "additionalProperties");

	json_each(name, json_get(schema, "required")) {
		const char *key = json_object_get_string(name);

		if (key && !json_has(object, key))
			return refuse(check, "lacks the required member %s.", key);
	}
	json_object_object_foreach(object, key, member) {
		if (!check_child(check, key,
				 json_get(json_get(schema, "properties"), key) ?: others, member))
			return false;
		if (check->gave_up)
			break;
	}
	return true;
}

/* oneOf is taken as anyOf: with keywords passed over, more than one choice can seem to fit. */
static bool check_any(struct check *check, json_object *choices, json_object *value)
{
	json_each(choice, choices) {
		if (check_value(check, choice, value))
			return true;
	}
	return !json_count(choices) || refuse(check, "fits none of the forms that are allowed.");
}

static json_object *follow(const struct check *check, const char *reference)
{
	json_object *target = NULL;

	if (reference && *reference == '#')
		json_pointer_get(check->root, reference + 1, &target);
	return target;
}

static bool check_combinators(struct check *check, json_object *schema, json_object *value)
{
	json_object *target = follow(check, json_get_text(schema, "$ref"));

	json_each(part, json_get(schema, "allOf")) {
		if (!check_value(check, part, value))
			return false;
	}
	return check_any(check, json_get(schema, "anyOf"), value) &&
	       check_any(check, json_get(schema, "oneOf"), value) &&
	       (!target || check_value(check, target, value));
}

static bool check_keywords(struct check *check, json_object *schema, json_object *value)
{
	json_object *type = json_get(schema, "type"), *choices = json_get(schema, "enum");
	double number = json_object_get_double(value);

	if (!value && json_get_bool(schema, "nullable")) /* as OpenAPI spells it */
		return true;
	if (type && !has_type(value, type))
		return refuse(check, "must be of type %s.", json_object_get_string(type));
	if (json_count(choices) && !is_among(check, value, choices))
		return refuse(check, "must be one of %s.", json_object_get_string(choices));
	if (json_has(schema, "const") && !equals(value, json_get(schema, "const")))
		return refuse(check, "must be %s.",
			      json_object_to_json_string(json_get(schema, "const")));
	if (is_number(value))
		return check_bounds(check, schema, "minimum", "maximum", number) &&
		       check_bounds(check, schema, "exclusiveMinimum", "exclusiveMaximum", number);
	if (json_object_is_type(value, json_type_string))
		return check_string(check, schema, value);
	if (json_object_is_type(value, json_type_array))
		return check_array(check, schema, value);
	return !json_object_is_type(value, json_type_object) || check_object(check, schema, value);
}

static bool check_value(struct check *check, json_object *schema, json_object *value)
{
	if (json_object_is_type(schema, json_type_boolean))
		return json_object_get_boolean(schema) || refuse(check, "is not allowed.");
	check->gave_up |= ++check->steps > MAX_STEPS || check->depth > MAX_DEPTH;
	if (check->gave_up || !json_object_is_type(schema, json_type_object))
		return true;

	check->depth++;
	bool ok = check_keywords(check, schema, value) && check_combinators(check, schema, value);
	check->depth--;
	return ok;
}

bool schema_check(json_object *schema, json_object *value, struct error *err)
{
	g_autoptr(GString) path = g_string_new(NULL);
	g_autoptr(GHashTable) patterns =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_pattern);

	return check_value(
		&(struct check){ .root = schema, .path = path, .patterns = patterns, .err = err },
		schema, value);
}
