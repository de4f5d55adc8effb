#include "base/emit.h"

#include <string.h>

#include "base/timestamp.h"

/* Grows the string by `size` bytes, and returns where they go. */
static char *extend(GString *out, size_t size)
{
	size_t before = out->len;

	if (before + size < out->allocated_len) {
		out->len += size;
		out->str[out->len] = '\0';
	} else {
		g_string_set_size(out, before + size);
	}
	return out->str + before;
}

static void put(GString *out, const char *bytes, size_t size)
{
	memcpy(extend(out, size), bytes, size);
}

static void put_escape(GString *out, char c)
{
	static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
	const char *found = c ? strchr(special, c) : NULL;

	if (found)
		put(out, (char[]){ '\\', letters[found - special] }, 2);
	else
		g_string_append_printf(out, "\\u%04x", c);
}

static void put_quoted(GString *out, const char *text, size_t size)
{
	size_t plain = 0;

	g_string_append_c(out, '"');
	for (size_t at = 0; at < size; at++) {
		if ((unsigned char)text[at] >= ' ' && text[at] != '"' && text[at] != '\\')
			continue;
		put(out, text + plain, at - plain);
		put_escape(out, text[at]);
		plain = at + 1;
	}
	put(out, text + plain, size - plain);
	g_string_append_c(out, '"');
}

/* No value ends in a bracket that opens or in a space, so the last byte tells what is due. */
static void begin_value(GString *out, const char *key)
{
	char last = out->len ? out->str[out->len - 1] : ' ';

	if (last != '{' && last != '[' && last != ' ')
		g_string_append_c(out, ',');
	if (key) {
		put_quoted(out, key, strlen(key));
		g_string_append_c(out, ':');
	}
}

void emit_object(GString *out, const char *key)
{
	begin_value(out, key);
	g_string_append_c(out, '{');
}

void emit_object_end(GString *out)
{
	g_string_append_c(out, '}');
}

void emit_array(GString *out, const char *key)
{
	begin_value(out, key);
	g_string_append_c(out, '[');
}

void emit_array_end(GString *out)
{
	g_string_append_c(out, ']');
}

void emit_text(GString *out, const char *key, const char *text)
{
	if (text)
		emit_text_len(out, key, text, strlen(text));
	else
		emit_null(out, key);
}

void emit_text_len(GString *out, const char *key, const char *text, size_t size)
{
	begin_value(out, key);
	put_quoted(out, text, size);
}

static void put_int(GString *out, int64_t value)
{
	char text[sizeof("-9223372036854775808")];
	char *end = text + sizeof(text), *at = end;
	uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

	do
		*--at = (char)('0' + rest % 10);
	while (rest /= 10);
	if (value < 0)
		*--at = '-';
	put(out, at, end - at);
}

void emit_int(GString *out, const char *key, int64_t value)
{
	begin_value(out, key);
	put_int(out, value);
}

void emit_bool(GString *out, const char *key, bool value)
{
	emit_json(out, key, value ? "true" : "false");
}

void emit_null(GString *out, const char *key)
{
	emit_json(out, key, "null");
}

void emit_time(GString *out, const char *key, int64_t unix_ms)
{
	if (unix_ms)
		emit_text(out, key, timestamp_format(unix_ms).text);
	else
		emit_null(out, key);
}

void emit_thousandths(GString *out, const char *key, int64_t count)
{
	count = MAX(count, 0); /* the wall clock can step back */
	emit_int(out, key, count / 1000);
	g_string_append_c(out, '.');
	for (int unit = 100; unit; unit /= 10)
		g_string_append_c(out, (char)('0' + count / unit % 10));
}

void emit_tag(GString *out, const char *key, const char *type)
{
	emit_object(out, key);
	emit_text(out, "type", type);
	emit_object_end(out);
}

void emit_tree(GString *out, const char *key, json_object *value)
{
	emit_json(out, key, json_object_to_json_string_ext(value, JSON_TEXT_FLAGS));
}

void emit_json(GString *out, const char *key, const char *json)
{
	json = json ?: "null";
	begin_value(out, key);
	put(out, json, strlen(json));
}

void emit_members(GString *out, const char *json)
{
	size_t size = strlen(json) - strlen("{}");

	if (!size)
		return;
	begin_value(out, NULL);
	put(out, json + 1, size);
}
