#include "base/document.h"

#include <string.h>

#include "base/file.h"

static bool parse_json(struct document *doc, const GString *text, struct error *err)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	size_t skip = g_str_has_prefix(text->str, byte_order_mark) ? strlen(byte_order_mark) : 0;

	return json_parse(text->str + skip, text->len - skip, &doc->root, err);
}

bool document_load(struct document *doc, const char *path, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (!file_read(path, DOCUMENT_MAX_BYTES, text, err))
		return false;
	if (file_has_extension(path, ".json"))
		return parse_json(doc, text, err);
	return document_parse_yaml(doc, text->str, text->len, err);
}

void document_clear(struct document *doc)
{
	g_clear_pointer(&doc->root, json_object_put);
	g_clear_pointer(&doc->lines, g_hash_table_unref);
	g_clear_pointer(&doc->anchored, g_hash_table_unref);
}

void document_locate(const struct document *doc, struct error *err)
{
	g_autofree char *path = g_strdup(err->field);

	while (doc->lines && *path) {
		size_t line = GPOINTER_TO_SIZE(g_hash_table_lookup(doc->lines, path));

		if (line) {
			error_prefix(err, "line %zu: ", line);
			return;
		}
		*(strrchr(path, '.') ?: path) = '\0';
	}
}
