/*
 * shorthand.h - JSON Schema, as conf/openapi writes it.
 *
 *   integer                a JSON type
 *   Agent                  another schema
 *   Time | null            either
 *   string -- Some words.  with a description
 *   [Agent]                an array
 *
 * A mapping is JSON Schema, with shorthand wherever a schema goes. Its `properties` make it an
 * object, and each is required unless its name ends in `?`.
 *
 * A named schema may instead have `variants`, which gives the properties for each value of `type`,
 * and the properties that they have in `common`. Each variant becomes the schema Name.type.
 */
#pragma once

#include "base/json.h"

void shorthand_write(GString *out, const char *key, json_object *shorthand);
/* The same, for one that is only text. */
void shorthand_write_text(GString *out, const char *key, const char *text);
/* Adds each of the `named` schemas to the object being written. */
void shorthand_write_named(GString *out, json_object *named);
