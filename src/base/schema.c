#include "base/schema.h"

#include "base/emit.h"

enum manner {
	PORTABLE,
	EXACT,
	EXACT_OR_NULL, /* of a value that may be absent, since null means that */
};

static void write_field(GString *out, const char *key, const struct field *field,
			enum manner manner);

static const char *type_name(enum field_type type)
{
	static const char *const names[] = { "string", "integer", "boolean",
					     "object", "array",	  "number" };

	return names[g_bit_nth_lsf(type, -1)];
}

static void write_type(GString *out, enum field_type type, enum manner manner)
{
	if (manner != EXACT_OR_NULL) {
		emit_text(out, "type", type_name(type));
		return;
	}
	emit_array(out, "type");
	emit_text(out, NULL, type_name(type));
	emit_text(out, NULL, "null");
	emit_array_end(out);
}

static void write_choices(GString *out, const char *const *choices, enum manner manner)
{
	emit_array(out, "enum");
	for (const char *const *choice = choices; *choice; choice++)
		emit_text(out, NULL, *choice);
	if (manner == EXACT_OR_NULL)
		emit_null(out, NULL);
	emit_array_end(out);
}

static void write_bounds(GString *out, const struct field *field, enum field_type type)
{
	bool is_number = type & (FIELD_INTEGER | FIELD_NUMBER), is_list = type == FIELD_ARRAY;

	/* In a field that takes text or a list, the bounds are the list's. */
	if (!is_number && !is_list && (type != FIELD_TEXT || field->items))
		return;
	if (field->min || is_number)
		emit_int(out,
			 is_number ? "minimum"
			 : is_list ? "minItems"
				   : "minLength",
			 field->min);
	if (field->max)
		emit_int(out,
			 is_number ? "maximum"
			 : is_list ? "maxItems"
				   : "maxLength",
			 field->max);
}

/* `tag` is the variant's, or NULL. */
static void write_members(GString *out, const struct field *table, const char *tag, bool exact)
{
	bool closed = exact;

	emit_object(out, "properties");
	if (tag) {
		emit_object(out, "type");
		emit_text(out, "const", tag);
		emit_object_end(out);
	}
	for (const struct field *field = table; field && field->name; field++) {
		enum manner manner = field->required ? EXACT : EXACT_OR_NULL;

		if (field->unsupported)
			closed = false; /* it may still be null or [] */
		else
			write_field(out, field->name, field, exact ? manner : PORTABLE);
	}
	emit_object_end(out);
	emit_array(out, "required");
	if (tag)
		emit_text(out, NULL, "type");
	for (const struct field *field = table; field && field->name; field++) {
		if (field->required)
			emit_text(out, NULL, field->name);
	}
	emit_array_end(out);
	if (closed)
		emit_bool(out, "additionalProperties", false);
}

/* What the field asks of a value of one of its types. */
static void write_rules(GString *out, const struct field *field, enum field_type type,
			enum manner manner)
{
	bool exact = manner != PORTABLE;

	write_type(out, type, manner);
	if (exact)
		write_bounds(out, field, type);
	if (type == FIELD_TEXT && field->choices)
		write_choices(out, field->choices, manner);
	if (type == FIELD_ARRAY && field->items)
		write_field(out, "items", field->items, exact ? EXACT : PORTABLE);
	if (type == FIELD_OBJECT && field->members)
		write_members(out, field->members, NULL, exact);
	else if (type == FIELD_OBJECT && field->items && exact)
		write_field(out, "additionalProperties", field->items, EXACT_OR_NULL);
}

static void write_variants(GString *out, const struct variant *variants)
{
	for (const struct variant *variant = variants; variant->type; variant++) {
		if (variant->unsupported)
			continue;
		emit_object(out, NULL);
		emit_text(out, "title", variant->type);
		write_type(out, FIELD_OBJECT, EXACT);
		write_members(out, variant->members, variant->type, true);
		emit_object_end(out);
	}
}

static void write_union(GString *out, const struct field *field, enum manner manner)
{
	emit_array(out, "anyOf");
	for (unsigned type = 1; type < FIELD_ANY; type <<= 1) {
		if (!(field_types(field) & type))
			continue;
		if (type == FIELD_OBJECT && field->variants) {
			write_variants(out, field->variants);
			continue;
		}
		emit_object(out, NULL);
		write_rules(out, field, type, EXACT);
		emit_object_end(out);
	}
	if (manner == EXACT_OR_NULL)
		emit_tag(out, NULL, "null");
	emit_array_end(out);
}

static void write_field(GString *out, const char *key, const struct field *field,
			enum manner manner)
{
	unsigned types = field_types(field), first = types & -types;

	emit_object(out, key);
	if (manner != PORTABLE && (types != first || field->variants))
		write_union(out, field, manner);
	else if (first != FIELD_ANY)
		write_rules(out, field, first, manner);
	if (field->doc)
		emit_text(out, "description", field->doc);
	emit_object_end(out);
}

void schema_write(GString *out, const char *key, const struct field *table)
{
	write_field(out, key, &(struct field){ .types = FIELD_OBJECT, .members = table }, PORTABLE);
}

void schema_write_exact(GString *out, const char *key, const struct field *field)
{
	write_field(out, key, field, EXACT);
}
