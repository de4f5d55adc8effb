#include "core/content.h"

#include "base/emit.h"
#include "base/media.h"

#define BASE64_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/"
#define DATA_FIELD MEMBER("data", FIELD_TEXT), .required = true, .min = 1
#define MEDIA_TYPE_FIELD MEMBER("media_type", FIELD_TEXT), .required = true

static const struct field text_fields[] = {
	{ MEMBER("text", FIELD_TEXT), .required = true, .binary = true },
	{ 0 },
};

static const struct variant text_variants[] = { { "text", .members = text_fields }, { 0 } };

const struct field content_text_block = { .types = FIELD_OBJECT, .variants = text_variants };

static const struct field url_source[] = {
	{ MEMBER("url", FIELD_TEXT), .required = true, .max = 8192 },
	{ 0 },
};

static const struct field file_source[] = {
	{ MEMBER("file_id", FIELD_TEXT), .required = true },
	{ 0 },
};

static const struct field inline_image[] = {
	{ DATA_FIELD },
	{ MEDIA_TYPE_FIELD, CHOICES("image/png", "image/jpeg", "image/gif", "image/webp") },
	{ 0 },
};

static const struct field inline_pdf[] = {
	{ DATA_FIELD },
	{ MEDIA_TYPE_FIELD, CHOICES(MEDIA_PDF) },
	{ 0 },
};

static const struct field inline_text[] = {
	{ DATA_FIELD },
	{ MEDIA_TYPE_FIELD, CHOICES("text/plain") },
	{ 0 },
};

static const struct variant image_sources[] = {
	{ "base64", .members = inline_image },
	{ "url", .members = url_source },
	{ "file", .members = file_source },
	{ 0 },
};

static const struct variant document_sources[] = {
	{ "base64", .members = inline_pdf },
	{ "text", .members = inline_text },
	{ "url", .members = url_source },
	{ "file", .members = file_source },
	{ 0 },
};

static const struct field image_fields[] = {
	{ MEMBER("source", FIELD_OBJECT), .required = true, .variants = image_sources },
	{ 0 },
};

static const struct field document_fields[] = {
	{ MEMBER("source", FIELD_OBJECT), .required = true, .variants = document_sources },
	{ MEMBER("title", FIELD_TEXT), .min = 1, .max = 500 },
	{ MEMBER("context", FIELD_TEXT), .min = 1 },
	{ 0 },
};

static const struct field citations_fields[] = {
	{ MEMBER("enabled", FIELD_BOOL), .required = true },
	{ 0 },
};

static const struct field search_result_fields[] = {
	{ MEMBER("source", FIELD_TEXT), .required = true },
	{ MEMBER("title", FIELD_TEXT), .required = true },
	{ MEMBER("content", FIELD_ARRAY), .required = true, .items = &content_text_block },
	{ MEMBER("citations", FIELD_OBJECT), .required = true, .members = citations_fields },
	{ 0 },
};

static const struct variant result_variants[] = {
	{ "search_result", .members = search_result_fields },
	/* A message takes those from here on. */
	{ "text", .members = text_fields },
	{ "image", .members = image_fields },
	{ "document", .members = document_fields },
	{ 0 },
};

const struct field content_result_block = { .types = FIELD_OBJECT, .variants = result_variants };
const struct field content_block = { .types = FIELD_OBJECT, .variants = result_variants + 1 };

static bool check_inline(json_object *source, struct error *err)
{
	const char *data = json_get_text(source, "data");
	const char *claimed = json_get_text(source, "media_type");
	size_t digits = strspn(data, BASE64_CHARACTERS), padding = strspn(data + digits, "="), size;

	if (data[digits + padding] || padding > 2 || (digits + padding) % 4)
		return fail_field(err, "data",
				  "must be base64, without line breaks or a data: prefix.");
	if (digits * 3 / 4 > media_max_bytes(claimed))
		return fail_field(err, "data", "may be at most %zu MiB.",
				  media_max_bytes(claimed) * 4 / 3 >> 20);

	g_autofree char *start = g_strndup(data, MEDIA_MAGIC_BYTES * 4 / 3);
	const char *bytes = (const char *)g_base64_decode_inplace(start, &size);
	const char *actual = media_type_of(bytes, size);

	if (g_strcmp0(actual, claimed) != 0)
		return fail_field(err, "media_type", "is %s, but the data is %s.", claimed,
				  actual ?: "something else");
	return true;
}

static bool check_source(json_object *source, struct error *err)
{
	const char *url = json_get_text(source, "url");

	if (url && !g_str_has_prefix(url, "https://") && !g_str_has_prefix(url, "http://"))
		return fail_field(err, "url", "must start with https:// or http://.");
	return !json_text_is(source, "type", "base64") || check_inline(source, err);
}

bool content_check(json_object *content, struct error *err)
{
	json_each(block, content) {
		if (check_source(json_get(block, "source"), err))
			continue;
		error_nest_field(err, "content.%zu.source", block_index);
		return false;
	}
	return true;
}

bool content_text_is_blank(const char *text, size_t size)
{
	for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		if (!g_unichar_isspace(c) && !g_unichar_iscntrl(c))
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

bool content_block_is_media(json_object *block)
{
	json_object *source = json_get(block, "source");

	return json_text_is(source, "type", "base64") || json_text_is(source, "type", "url");
}

static void append_paragraph(GString *out, json_object *object, const char *key)
{
	if (!json_get_text(object, key))
		return;
	if (out->len)
		g_string_append(out, "\n\n");
	json_append_text(out, object, key);
}

void content_append_block(GString *out, json_object *block)
{
	if (content_block_is_blank(block) || content_block_is_media(block))
		return;
	append_paragraph(out, block, "text");
	/* The members of a plain-text document, and of a search result. */
	append_paragraph(out, block, "title");
	append_paragraph(out, block, "context");
	append_paragraph(out, block, "source");
	append_paragraph(out, json_get(block, "source"), "data");
	content_append_text(out, json_get(block, "content"));
}

void content_append_text(GString *out, json_object *content)
{
	json_each(block, content)
		content_append_block(out, block);
}

json_object *content_new_text(const char *text)
{
	json_object *block = json_object_new_object();

	json_object_object_add(block, "type", json_object_new_string("text"));
	json_object_object_add(block, "text", json_object_new_string(text));
	return block;
}

void content_write_text(GString *out, const char *text, size_t size)
{
	emit_object(out, NULL);
	emit_text(out, "type", "text");
	emit_text_len(out, "text", text, size);
	emit_object_end(out);
}

void content_write_media(GString *out, const char *media_type, const char *bytes, size_t size)
{
	g_autofree char *data = g_base64_encode((const unsigned char *)bytes, size);

	emit_object(out, NULL);
	emit_text(out, "type", strcmp(media_type, MEDIA_PDF) ? "image" : "document");
	emit_object(out, "source");
	emit_text(out, "type", "base64");
	emit_text(out, "media_type", media_type);
	emit_text(out, "data", data);
	emit_object_end(out);
	emit_object_end(out);
}
