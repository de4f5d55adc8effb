#include "fcgi/openapi/shorthand.h"

#include <string.h>

#include "base/emit.h"

#define SCHEMAS "#/components/schemas/"

static void write_name(GString *out, const char *name)
{
	g_autofree char *reference = g_strconcat(SCHEMAS, name, NULL);

	if (g_ascii_isupper(*name))
		emit_text(out, "$ref", reference);
	else
		emit_text(out, "type", name);
}

void shorthand_write_text(GString *out, const char *key, const char *text)
{
	g_auto(GStrv) halves = g_strsplit(text, " -- ", 2);
	g_auto(GStrv) names = g_strsplit(halves[0], " | ", -1);

	emit_object(out, key);
	if (names[1]) {
		emit_array(out, "anyOf");
		for (char **name = names; *name; name++)
			shorthand_write_text(out, NULL, *name);
		emit_array_end(out);
	} else {
		write_name(out, names[0]);
	}
	if (halves[1])
		emit_text(out, "description", halves[1]);
	emit_object_end(out);
}

static void write_properties(GString *out, json_object *properties)
{
	g_autoptr(GString) required = g_string_new("[");

	emit_text(out, "type", "object");
	emit_object(out, "properties");
	json_object_object_foreach(properties, marked, shorthand) {
		g_autofree char *name = g_strndup(marked, strcspn(marked, "?"));

		shorthand_write(out, name, shorthand);
		if (!g_str_has_suffix(marked, "?"))
			emit_text(required, NULL, name);
	}
	emit_object_end(out);
	emit_array_end(required);
	emit_json(out, "required", required->str);
}

static void write_keyword(GString *out, const char *keyword, json_object *value)
{
	if (!strcmp(keyword, "properties")) {
		write_properties(out, value);
	} else if (!strcmp(keyword, "items") || !strcmp(keyword, "additionalProperties")) {
		emit_text(out, "type", !strcmp(keyword, "items") ? "array" : "object");
		shorthand_write(out, keyword, value);
	} else if (!strcmp(keyword, "anyOf")) {
		emit_array(out, keyword);
		json_each(alternative, value)
			shorthand_write(out, NULL, alternative);
		emit_array_end(out);
	} else {
		emit_tree(out, keyword, value);
	}
}

void shorthand_write(GString *out, const char *key, json_object *shorthand)
{
	if (json_object_is_type(shorthand, json_type_string)) {
		shorthand_write_text(out, key, json_object_get_string(shorthand));
		return;
	}
	emit_object(out, key);
	if (json_object_is_type(shorthand, json_type_array)) {
		write_keyword(out, "items", json_item(shorthand, 0));
	} else {
		json_object_object_foreach(shorthand, keyword, value)
			write_keyword(out, keyword, value);
	}
	emit_object_end(out);
}

static void copy_members(json_object *to, json_object *from)
{
	if (!from)
		return;
	json_object_object_foreach(from, key, value)
		json_set(to, key, value);
}

static void write_variant(GString *out, const char *name, const char *type, json_object *common,
			  json_object *own)
{
	auto_json json_object *properties = json_object_new_object();
	json_object *tag = json_object_new_object();

	json_object_object_add(tag, "const", json_object_new_string(type));
	json_object_object_add(properties, "type", tag);
	copy_members(properties, common);
	copy_members(properties, own);
	emit_object(out, name);
	emit_text(out, "title", type);
	write_properties(out, properties);
	emit_object_end(out);
}

static void write_union(GString *out, const char *name, json_object *shorthand)
{
	g_autoptr(GString) members = g_string_new("[");
	g_autoptr(GString) mapping = g_string_new("{");

	json_object_object_foreach(json_get(shorthand, "variants"), type, properties) {
		g_autofree char *reference = g_strconcat(SCHEMAS, name, ".", type, NULL);
		const char *variant = reference + strlen(SCHEMAS);

		write_variant(out, variant, type, json_get(shorthand, "common"), properties);
		shorthand_write_text(members, NULL, variant);
		emit_text(mapping, type, reference);
	}
	emit_array_end(members);
	emit_object_end(mapping);

	emit_object(out, name);
	if (json_get(shorthand, "description"))
		emit_tree(out, "description", json_get(shorthand, "description"));
	emit_json(out, "oneOf", members->str);
	emit_object(out, "discriminator");
	emit_text(out, "propertyName", "type");
	emit_json(out, "mapping", mapping->str);
	emit_object_end(out);
	emit_object_end(out);
}

void shorthand_write_named(GString *out, json_object *named)
{
	json_object_object_foreach(named, name, shorthand) {
		if (json_get(shorthand, "variants"))
			write_union(out, name, shorthand);
		else
			shorthand_write(out, name, shorthand);
	}
}
