/* schema.h - a field table as a JSON Schema. */
#pragma once

#include "base/field.h"

/* Covers types, choices, items and members: the subset that every model provider accepts. */
void schema_write(GString *out, const char *key, const struct field *table);
