/* The YAML half of document.h, on libyaml's event API, which leaves the limits to us. */
#include <string.h>
#include <yaml.h>

#include "base/document.h"

enum { MAX_DEPTH = 64, MAX_EXPANDED_BYTES = 8 * DOCUMENT_MAX_BYTES, BYTES_PER_NODE = 64 };

/* How much a node amounts to once its aliases are expanded. */
struct weight {
	size_t bytes;
	int depth;
};

struct anchor {
	json_object *value;
	struct weight weight;
	char *top_key; /* under which it is defined */
};

struct reader {
	yaml_parser_t parser;
	yaml_event_t event;
	struct document *doc;
	GHashTable *anchors; /* name -> struct anchor */
	GString *path;
	const char *top_key; /* being read */
	size_t expanded_bytes;
	int depth;   /* of the node being read */
	int deepest; /* reached within that node */
	struct error *err;
};

static bool read_node(struct reader *reader, json_object **out);

static void free_anchor(void *data)
{
	struct anchor *anchor = data;

	json_object_put(anchor->value);
	g_free(anchor->top_key);
	g_free(anchor);
}

static size_t current_line(const struct reader *reader)
{
	return reader->event.start_mark.line + 1;
}

#define refuse(reader, fmt, ...)                                                                   \
	fail((reader)->err, ERR_INVALID, "line %zu: " fmt, current_line(reader), ##__VA_ARGS__)

static bool advance(struct reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;

	yaml_event_delete(&reader->event);
	if (yaml_parser_parse(&reader->parser, &reader->event))
		return true;
	if (parser->error == YAML_READER_ERROR)
		return fail(reader->err, ERR_INVALID, "byte %zu: %s; save the file as UTF-8.",
			    parser->problem_offset, parser->problem);
	if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t')
		return fail(reader->err, ERR_INVALID,
			    "line %zu: YAML is indented with spaces, not tabs.",
			    parser->problem_mark.line + 1);
	if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '`')
		return fail(
			reader->err, ERR_INVALID,
			"line %zu: nothing in YAML starts with `; remove a code fence, or quote the value.",
			parser->problem_mark.line + 1);
	if (parser->context)
		return fail(reader->err, ERR_INVALID, "line %zu: %s %s that starts on line %zu.",
			    parser->problem_mark.line + 1, parser->problem, parser->context,
			    parser->context_mark.line + 1);
	return fail(reader->err, ERR_INVALID, "line %zu: %s.", parser->problem_mark.line + 1,
		    parser->problem);
}

static bool add_weight(struct reader *reader, struct weight weight)
{
	reader->expanded_bytes += weight.bytes;
	reader->deepest = MAX(reader->deepest, reader->depth + weight.depth);
	if (reader->expanded_bytes > MAX_EXPANDED_BYTES)
		return refuse(reader, "the document expands to more than %d MiB.",
			      MAX_EXPANDED_BYTES >> 20);
	if (reader->deepest > MAX_DEPTH)
		return refuse(reader, "YAML may be nested at most %d levels deep.", MAX_DEPTH);
	return true;
}

static bool is_one_of(const char *text, const char *a, const char *b, const char *c)
{
	return !strcmp(text, a) || !strcmp(text, b) || !strcmp(text, c);
}

static json_object *scalar_value(const yaml_event_t *event)
{
	const char *text = (const char *)event->data.scalar.value;
	size_t size = event->data.scalar.length;
	gint64 integer;

	if (!event->data.scalar.plain_implicit || event->data.scalar.tag)
		return json_object_new_string_len(text, (int)size);
	if (!size || !strcmp(text, "~") || is_one_of(text, "null", "Null", "NULL"))
		return NULL;
	if (is_one_of(text, "true", "True", "TRUE") || is_one_of(text, "false", "False", "FALSE"))
		return json_object_new_boolean(g_ascii_tolower(*text) == 't');
	/* A number that JSON would spell otherwise, such as 007, stays as it was written. */
	if (json_number_length(text, size) != size)
		return json_object_new_string_len(text, (int)size);
	if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
		return json_object_new_int64(integer);
	return json_object_new_double_s(g_ascii_strtod(text, NULL), text);
}

/* Reads the node at the current event as the child `name` of the current path. */
static bool read_child(struct reader *reader, const char *name, size_t line, json_object **out)
{
	size_t parent_length = reader->path->len;

	g_string_append_printf(reader->path, "%s%.64s", parent_length ? "." : "", name);
	g_hash_table_insert(reader->doc->lines, g_strdup(reader->path->str),
			    GSIZE_TO_POINTER(line));
	reader->expanded_bytes += reader->path->len;
	reader->depth++;
	bool ok = read_node(reader, out);
	reader->depth--;
	g_string_truncate(reader->path, parent_length);
	return ok;
}

static bool read_sequence(struct reader *reader, json_object *array)
{
	while (advance(reader)) {
		if (reader->event.type == YAML_SEQUENCE_END_EVENT)
			return true;

		g_autofree char *index = g_strdup_printf("%zu", json_count(array));
		json_object *item;

		if (!read_child(reader, index, current_line(reader), &item))
			return false;
		json_object_array_add(array, item);
	}
	return false;
}

/* Of several sources the first wins, and the mapping's own keys win over all of them. */
static bool merge(struct reader *reader, json_object *mapping, json_object *source)
{
	if (json_object_is_type(source, json_type_array)) {
		json_each(item, source) {
			if (!merge(reader, mapping, item))
				return false;
		}
		return true;
	}
	if (!json_object_is_type(source, json_type_object))
		return refuse(reader, "<< takes a mapping or a list of mappings.");
	json_object_object_foreach(source, key, value) {
		if (!json_has(mapping, key))
			json_set(mapping, key, value);
	}
	return true;
}

static bool read_member(struct reader *reader, json_object *mapping, json_object *merges)
{
	const yaml_event_t *event = &reader->event;

	if (event->type != YAML_SCALAR_EVENT ||
	    strlen((const char *)event->data.scalar.value) != event->data.scalar.length)
		return refuse(reader, "a key must be plain text.");

	g_autofree char *key = g_strdup((const char *)event->data.scalar.value);
	bool is_merge = event->data.scalar.plain_implicit && !strcmp(key, "<<");
	size_t line = current_line(reader);
	json_object *value;

	if (json_has(mapping, key))
		return refuse(reader, "the key \"%s\" appears twice.", key);
	if (!reader->depth)
		reader->top_key = key;
	if (!add_weight(reader, (struct weight){ .bytes = strlen(key) }) || !advance(reader) ||
	    !read_child(reader, key, line, &value))
		return false;
	if (is_merge)
		json_object_array_add(merges, value);
	else
		json_object_object_add(mapping, key, value);
	if (!reader->depth)
		reader->top_key = "";
	return true;
}

static bool read_mapping(struct reader *reader, json_object *mapping)
{
	auto_json json_object *merges = json_object_new_array();

	while (advance(reader)) {
		if (reader->event.type == YAML_MAPPING_END_EVENT)
			return merge(reader, mapping, merges);
		if (!read_member(reader, mapping, merges))
			return false;
	}
	return false;
}

static bool read_alias(struct reader *reader, json_object **out)
{
	const char *name = (const char *)reader->event.data.alias.anchor;
	const struct anchor *anchor = g_hash_table_lookup(reader->anchors, name);

	/* An anchor is only known once its node is complete, which rules out cycles. */
	if (!anchor)
		return refuse(reader, "*%s does not refer to an earlier anchor.", name);
	if (!add_weight(reader, anchor->weight))
		return false;
	g_hash_table_add(reader->doc->anchored, g_strdup(anchor->top_key));
	*out = json_object_get(anchor->value);
	return true;
}

static bool read_value(struct reader *reader, char **anchor_name, json_object **value)
{
	const yaml_event_t *event = &reader->event;

	if (!add_weight(reader, (struct weight){ .bytes = BYTES_PER_NODE }))
		return false;
	switch (event->type) {
	case YAML_SEQUENCE_START_EVENT:
		*anchor_name = g_strdup((const char *)event->data.sequence_start.anchor);
		*value = json_object_new_array();
		return read_sequence(reader, *value);
	case YAML_MAPPING_START_EVENT:
		*anchor_name = g_strdup((const char *)event->data.mapping_start.anchor);
		*value = json_object_new_object();
		return read_mapping(reader, *value);
	case YAML_SCALAR_EVENT:
		*anchor_name = g_strdup((const char *)event->data.scalar.anchor);
		*value = scalar_value(event);
		return add_weight(reader, (struct weight){ .bytes = event->data.scalar.length });
	default:
		return read_alias(reader, value);
	}
}

static bool read_node(struct reader *reader, json_object **out)
{
	size_t bytes_before = reader->expanded_bytes;
	int deepest_before = reader->deepest;
	g_autofree char *anchor_name = NULL;
	auto_json json_object *value = NULL;

	reader->deepest = 0;
	if (!read_value(reader, &anchor_name, &value))
		return false;
	if (anchor_name) {
		struct anchor anchor = { json_object_get(value),
					 { reader->expanded_bytes - bytes_before,
					   reader->deepest - reader->depth },
					 g_strdup(reader->top_key) };

		g_hash_table_insert(reader->anchors, g_steal_pointer(&anchor_name),
				    g_memdup2(&anchor, sizeof(anchor)));
	}
	reader->deepest = MAX(reader->deepest, deepest_before);
	*out = g_steal_pointer(&value);
	return true;
}

/* A stray `---` makes an empty document, which is let pass. */
static bool read_stream(struct reader *reader)
{
	while (advance(reader)) {
		if (reader->event.type == YAML_STREAM_END_EVENT)
			return true;
		if (reader->event.type != YAML_DOCUMENT_START_EVENT)
			continue;

		size_t line = current_line(reader);
		auto_json json_object *root = NULL;

		if (!advance(reader) || !read_node(reader, &root))
			return false;
		if (!root)
			continue;
		if (reader->doc->root)
			return fail(reader->err, ERR_INVALID,
				    "line %zu: a second document starts here; use one per file.",
				    line);
		if (!json_object_is_type(root, json_type_object))
			return fail(reader->err, ERR_INVALID,
				    "line %zu: expected `key: value` lines.", line);
		reader->doc->root = g_steal_pointer(&root);
	}
	return false;
}

/* Text from a web page has them, and the fault that one causes shows somewhere else. */
static void blame_no_break_space(const char *text, size_t size, struct error *err)
{
	const char *found = g_strstr_len(text, (gssize)size, ":\xc2\xa0");
	g_autofree char *fault = g_strdup(err->message);
	size_t line = 1;

	for (const char *at = text; found && at < found; at++)
		line += *at == '\n';
	if (found)
		error_set(
			err, ERR_INVALID, NULL,
			"%s Line %zu has a no-break space after a colon, where YAML needs a plain one.",
			fault, line);
}

bool document_parse_yaml(struct document *doc, const char *text, size_t size, struct error *err)
{
	g_autoptr(GString) path = g_string_new(NULL);
	g_autoptr(GHashTable) anchors =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_anchor);
	struct reader reader = {
		.doc = doc, .anchors = anchors, .path = path, .top_key = "", .err = err
	};

	doc->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	doc->anchored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	yaml_parser_initialize(&reader.parser);
	yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, size);
	bool ok = read_stream(&reader);
	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);

	if (!ok) {
		blame_no_break_space(text, size, err);
		document_clear(doc);
	} else if (!doc->root) {
		doc->root = json_object_new_object();
	}
	return ok;
}
