#include "core/content.h"

static const struct field text_fields[] = {
	{ MEMBER("text", FIELD_TEXT), .required = true, .binary = true },
	{ 0 },
};

static const struct variant block_variants[] = {
	{ "text", .members = text_fields },
	{ "image", .unsupported = "this release takes only text" },
	{ "document", .unsupported = "this release takes only text" },
	{ 0 },
};

static const struct variant text_variants[] = { { "text", .members = text_fields }, { 0 } };

const struct field content_block = { .types = FIELD_OBJECT, .variants = block_variants };
const struct field content_text_block = { .types = FIELD_OBJECT, .variants = text_variants };

bool content_text_is_blank(const char *text, size_t size)
{
	for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
		if (!g_unichar_isspace(g_utf8_get_char(at)) &&
		    !g_unichar_iscntrl(g_utf8_get_char(at)))
			return false;
	}
	return true;
}

bool content_block_is_blank(json_object *block)
{
	json_object *text = json_get(block, "text");

	return text && content_text_is_blank(json_object_get_string(text),
					     json_object_get_string_len(text));
}

bool content_is_blank(json_object *content)
{
	json_each(block, content) {
		if (!content_block_is_blank(block))
			return false;
	}
	return true;
}

void content_append_text(GString *out, json_object *content)
{
	json_each(block, content) {
		if (!json_get(block, "text") || content_block_is_blank(block))
			continue;
		if (out->len)
			g_string_append(out, "\n\n");
		json_append_text(out, block, "text");
	}
}
