/* schema.h - a field table as a JSON Schema. What is unsupported is left out. */
#pragma once

#include "base/field.h"

/* Only types, choices, items and members: the subset that every model provider accepts. */
void schema_write(GString *out, const char *key, const struct field *table);
/* All that field_decode() would check of a value: also unions, variants, maps, bounds and nulls. */
void schema_write_exact(GString *out, const char *key, const struct field *field);
