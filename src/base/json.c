#include "base/json.h"

#include <string.h>

static size_t digit_count(const char *text, size_t from, size_t size)
{
	size_t at = from;

	while (at < size && g_ascii_isdigit(text[at]))
		at++;
	return at - from;
}

size_t json_number_length(const char *text, size_t size)
{
	size_t at = size && text[0] == '-';
	size_t count = digit_count(text, at, size);

	if (!count || (count > 1 && text[at] == '0'))
		return 0;
	at += count;
	if (at < size && text[at] == '.') {
		if (!(count = digit_count(text, ++at, size)))
			return 0;
		at += count;
	}
	if (at < size && g_ascii_tolower(text[at]) == 'e') {
		at += at + 1 < size && (text[at + 1] == '+' || text[at + 1] == '-') ? 2 : 1;
		if (!(count = digit_count(text, at, size)))
			return 0;
		at += count;
	}
	return at;
}

static bool fail_at(struct error *err, const char *text, size_t offset, const char *problem)
{
	size_t line = 1;

	for (size_t i = 0; i < offset; i++)
		line += text[i] == '\n';
	return fail(err, ERR_INVALID, "Invalid JSON at line %zu (byte %zu): %s.", line, offset,
		    problem);
}

/* Moves *at from a string's opening quote to its closing one. Returns a problem, or NULL. */
static const char *screen_string(const char *text, size_t size, size_t *at, bool *has_nul)
{
	*has_nul = false;
	for (++*at; *at < size && text[*at] != '"'; ++*at) {
		if ((unsigned char)text[*at] < ' ')
			return "a control character in a string must be escaped";
		if (text[*at] != '\\' || *at + 1 == size)
			continue;
		++*at;
		*has_nul |= size - *at >= 5 && !memcmp(text + *at, "u0000", 5);
	}
	return NULL;
}

/* json-c would quietly turn an integer that does not fit into the nearest that does. */
static const char *screen_number(const char *number, size_t length)
{
	bool negative = *number == '-';
	const char *limit = negative ? "-9223372036854775808" : "18446744073709551615";

	if (!length)
		return "malformed number";
	if (length < strlen(limit) || digit_count(number, negative, length) + negative != length)
		return NULL;
	if (length > strlen(limit) || memcmp(number, limit, length) > 0)
		return "an integer does not fit in 64 bits; write it as a string";
	return NULL;
}

/* Refuses what json-c lets through even in strict mode, and trees too costly to build. */
static bool screen(const char *text, size_t size, struct error *err)
{
	const char *problem = NULL;
	bool string_has_nul = false;
	size_t values = 0;

	for (size_t at = 0; at < size; at++) {
		char c = text[at];

		if (c == '"') {
			problem = screen_string(text, size, &at, &string_has_nul);
		} else if (c == ':' && string_has_nul) {
			problem = "a key cannot hold \\u0000";
		} else if (c == ',' || c == '{' || c == '[') {
			values++;
		} else if (c == '-' || g_ascii_isdigit(c)) {
			size_t length = json_number_length(text + at, size - at);

			problem = screen_number(text + at, length);
			at += problem ? 0 : length - 1;
		} else if (c == '\'' || c == 'N' || c == 'I') {
			problem = "unexpected character";
		}
		if (problem)
			return fail_at(err, text, at, problem);
	}
	if (values > JSON_MAX_VALUES)
		return fail(err, ERR_TOO_LARGE, "JSON may hold at most %d values.",
			    JSON_MAX_VALUES);
	return true;
}

static void free_tokener(void *tokener)
{
	json_tokener_free(tokener);
}

/* Provider streams are thousands of small documents, so each thread keeps its tokener. */
static json_tokener *fresh_tokener(void)
{
	static GPrivate kept = G_PRIVATE_INIT(free_tokener);
	json_tokener *tokener = g_private_get(&kept);

	if (!tokener) {
		tokener = json_tokener_new_ex(JSON_MAX_DEPTH);
		json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
		g_private_set(&kept, tokener);
	}
	json_tokener_reset(tokener);
	return tokener;
}

bool json_parse(const char *text, size_t size, json_object **out, struct error *err)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	const char *end;

	if (size >= strlen(byte_order_mark) &&
	    !memcmp(text, byte_order_mark, strlen(byte_order_mark))) {
		text += strlen(byte_order_mark);
		size -= strlen(byte_order_mark);
	}
	if (!g_utf8_validate_len(text, size, &end))
		return fail_at(err, text, end - text, "not UTF-8 text");
	if (!screen(text, size, err))
		return false;

	json_tokener *tokener = fresh_tokener();
	auto_json json_object *value = json_tokener_parse_ex(tokener, text, (int)size);
	enum json_tokener_error problem = json_tokener_get_error(tokener);
	size_t offset = json_tokener_get_parse_end(tokener);

	if (problem == json_tokener_error_depth)
		return fail(err, ERR_INVALID, "JSON may be nested at most %d levels deep.",
			    JSON_MAX_DEPTH);
	if (problem == json_tokener_continue)
		return fail_at(err, text, offset, "it ends before an object is complete");
	if (problem != json_tokener_success)
		return fail_at(err, text, offset, json_tokener_error_desc(problem));
	if (!json_object_is_type(value, json_type_object))
		return fail_at(err, text, 0, "expected an object");
	*out = g_steal_pointer(&value);
	return true;
}

json_object *json_parse_stored(const char *text)
{
	/* We wrap users' JSON in a few levels of our own. */
	json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH + 16);
	json_object *value = json_tokener_parse_ex(tokener, text, -1);

	json_tokener_free(tokener);
	return value;
}

char *json_to_text(json_object *value)
{
	return g_strdup(json_object_to_json_string_ext(value, JSON_TEXT_FLAGS));
}

json_object *json_get(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static json_object *get_typed(json_object *object, const char *key, json_type type)
{
	json_object *value = json_get(object, key);

	return json_object_is_type(value, type) ? value : NULL;
}

const char *json_get_text(json_object *object, const char *key)
{
	return json_object_get_string(get_typed(object, key, json_type_string));
}

int64_t json_get_int(json_object *object, const char *key)
{
	return json_object_get_int64(get_typed(object, key, json_type_int));
}

bool json_get_bool(json_object *object, const char *key)
{
	return json_object_get_boolean(get_typed(object, key, json_type_boolean));
}

bool json_text_is(json_object *object, const char *key, const char *text)
{
	return !g_strcmp0(json_get_text(object, key), text);
}

bool json_has(json_object *object, const char *key)
{
	return json_object_object_get_ex(object, key, NULL);
}

json_object *json_pick(json_object *base, json_object *patch, const char *key)
{
	return json_get(json_has(patch, key) ? patch : base, key);
}

void json_append_text(GString *out, json_object *object, const char *key)
{
	json_object *text = get_typed(object, key, json_type_string);

	if (text)
		g_string_append_len(out, json_object_get_string(text),
				    json_object_get_string_len(text));
}

size_t json_count(json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_item(json_object *array, size_t index)
{
	return index < json_count(array) ? json_object_array_get_idx(array, index) : NULL;
}

void json_set(json_object *object, const char *key, json_object *value)
{
	json_object_object_add(object, key, json_object_get(value));
}
