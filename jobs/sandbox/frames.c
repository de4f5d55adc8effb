#include "jobs/sandbox/frames.h"

#include <endian.h>
#include <string.h>

static void put_string(GString *out, const char *bytes, size_t size)
{
	uint32_t prefix = htole32(size);

	g_string_append_len(out, (const char *)&prefix, sizeof(prefix));
	g_string_append_len(out, bytes, (gssize)size);
	g_string_append_c(out, '\0');
}

/* Every value travels as text, and a list as its items with spaces between. */
static void put_arguments(GString *out, json_object *input)
{
	json_object_object_foreach(input, name, value) {
		g_autoptr(GString) text = g_string_new(NULL);

		if (!value)
			continue;
		if (json_object_is_type(value, json_type_string))
			json_append_text(text, input, name);
		else if (!json_object_is_type(value, json_type_array))
			g_string_append(text, json_object_get_string(value));
		json_each(item, value)
			g_string_append_printf(text, "%s ", json_object_get_string(item));
		put_string(out, name, strlen(name));
		put_string(out, text->str, text->len);
	}
}

void frames_put(GString *out, enum frame_type type, size_t number, const char *bytes, size_t size)
{
	struct frame_header header = { htole32(type), htole32(number), htole32(size) };

	g_string_append_len(out, (const char *)&header, sizeof(header));
	g_string_append_len(out, bytes, (gssize)size);
}

void frames_put_call(GString *out, enum frame_type type, size_t number, const char *name,
		     json_object *arguments)
{
	g_autoptr(GString) payload = g_string_new(NULL);

	put_string(payload, name, strlen(name));
	put_arguments(payload, arguments);
	frames_put(out, type, number, payload->str, payload->len);
}
