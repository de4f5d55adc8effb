#include "core/metadata.h"

#include <string.h>

#include "base/emit.h"

enum { MAX_PAIRS = 16, MAX_KEY_CHARACTERS = 64 };

static void apply(GTree *labels, json_object *patch)
{
	if (!patch)
		return;
	json_object_object_foreach(patch, key, value) {
		if (value)
			g_tree_insert(labels, key, (char *)json_object_get_string(value));
		else
			g_tree_remove(labels, key);
	}
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(a, b);
}

static bool refuse(struct error *err, int limit, const char *unit)
{
	error_set_field(err, "metadata", "may have at most %d %s.", limit, unit);
	err->code = "invalid_metadata";
	return false;
}

bool metadata_merge(const char *current, json_object *patch, GString *out, struct error *err)
{
	auto_json json_object *stored = current ? json_parse_stored(current) : NULL;
	g_autoptr(GTree) labels = g_tree_new(compare_keys);

	apply(labels, stored);
	apply(labels, patch);
	if (g_tree_nnodes(labels) > MAX_PAIRS)
		return refuse(err, MAX_PAIRS, "keys");

	emit_object(out, NULL);
	for (GTreeNode *node = g_tree_node_first(labels); node; node = g_tree_node_next(node)) {
		const char *key = g_tree_node_key(node);

		if (!*key || g_utf8_strlen(key, -1) > MAX_KEY_CHARACTERS)
			return refuse(err, MAX_KEY_CHARACTERS,
				      "characters in a key, and no empty key");
		emit_text(out, key, g_tree_node_value(node));
	}
	emit_object_end(out);
	return true;
}

void metadata_coerce(json_object *owner)
{
	json_object *labels = json_get(owner, "metadata");

	if (!json_object_is_type(labels, json_type_object))
		return;
	json_object_object_foreach(labels, key, value) {
		json_type type = json_object_get_type(value);

		if (type == json_type_boolean || type == json_type_int || type == json_type_double)
			json_object_object_add(
				labels, key, json_object_new_string(json_object_get_string(value)));
	}
}
