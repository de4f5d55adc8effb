/* spelling.h - the schema of what an operation takes, in every spelling that it accepts. */
#pragma once

#include "base/field.h"

/*
 * `spellings` is an entry of conf/openapi/spellings.yaml, or NULL. The caller owns the result,
 * which describes an object with the table's members.
 */
json_object *spelling_schema_new(const struct field *table, json_object *spellings);
