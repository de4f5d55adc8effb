#include "base/document.h"

#include <string.h>

#include "base/file.h"

static bool parse_json(struct document *doc, const GString *text, struct error *err)
{
	auto_document struct document as_yaml = { 0 };

	if (!json_parse(text->str, text->len, &doc->root, err))
		return false;
	/* Nearly all JSON is YAML too, whose parser knows lines. */
	if (document_parse_yaml(&as_yaml, text->str, text->len, err))
		doc->lines = g_steal_pointer(&as_yaml.lines);
	return true;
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
