/*
 * emit.h - writing JSON straight into a string, with stored JSON spliced in unparsed.
 *
 * Commas are placed for you. `key` is NULL for an array item or a whole document. Text must be
 * valid UTF-8; it is escaped here. A NULL text or document is written as null.
 */
#pragma once

#include "base/json.h"

void emit_object(GString *out, const char *key);
void emit_object_end(GString *out);
void emit_array(GString *out, const char *key);
void emit_array_end(GString *out);

void emit_text(GString *out, const char *key, const char *text);
void emit_text_len(GString *out, const char *key, const char *text, size_t size);
void emit_int(GString *out, const char *key, int64_t value);
void emit_bool(GString *out, const char *key, bool value);
void emit_null(GString *out, const char *key);
/* RFC 3339, or null for 0. */
void emit_time(GString *out, const char *key, int64_t unix_ms);
/* A count of thousandths, as a decimal number: milliseconds as seconds, say. */
void emit_thousandths(GString *out, const char *key, int64_t count);
/* {"type": type}, the API's way to spell a choice. */
void emit_tag(GString *out, const char *key, const char *type);
void emit_tree(GString *out, const char *key, json_object *value);
/* `json` is one whole value, as text. */
void emit_json(GString *out, const char *key, const char *json);
/* Adds the members of the object whose text is `json` to the object being written. */
void emit_members(GString *out, const char *json);
