#include "base/schema.h"

#include "base/emit.h"

static void write_members(GString *out, const struct field *table);

static void write_field(GString *out, const char *key, const struct field *field)
{
	static const char *const type_names[] = { "string", "integer", "boolean",
						  "object", "array",   "number" };
	unsigned bit = g_bit_nth_lsf(field_types(field), -1);

	emit_object(out, key);
	if (bit < G_N_ELEMENTS(type_names))
		emit_text(out, "type", type_names[bit]);
	if (field->doc)
		emit_text(out, "description", field->doc);
	if (field->choices) {
		emit_array(out, "enum");
		for (const char *const *choice = field->choices; *choice; choice++)
			emit_text(out, NULL, *choice);
		emit_array_end(out);
	}
	if (field->items)
		write_field(out, "items", field->items);
	if (field->members)
		write_members(out, field->members);
	emit_object_end(out);
}

static void write_members(GString *out, const struct field *table)
{
	emit_object(out, "properties");
	for (const struct field *field = table; field->name; field++)
		write_field(out, field->name, field);
	emit_object_end(out);
	emit_array(out, "required");
	for (const struct field *field = table; field->name; field++) {
		if (field->required)
			emit_text(out, NULL, field->name);
	}
	emit_array_end(out);
}

void schema_write(GString *out, const char *key, const struct field *table)
{
	write_field(out, key, &(struct field){ .types = FIELD_OBJECT, .members = table });
}
