/*
 * schema_check.h - checks a value against a JSON Schema that a user wrote.
 *
 * It knows type, enum, const, the bounds on numbers, strings and arrays, pattern, properties,
 * required, additionalProperties, items, prefixItems, allOf, anyOf, oneOf and $ref within the
 * schema. Other keywords are passed over, so it never refuses a value that is valid.
 */
#pragma once

#include "base/json.h"

/* Fails with the path of the first fault. A check that would take too long lets the value pass. */
bool schema_check(json_object *schema, json_object *value, struct error *err);
