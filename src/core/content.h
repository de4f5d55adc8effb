/* content.h - the blocks that messages and tool results are made of. */
#pragma once

#include "base/field.h"

enum { CONTENT_MAX_BLOCKS = 1000 };

/* One item of a `content` list. */
extern const struct field content_block;
extern const struct field content_text_block;

/* Providers refuse text that is empty or all white space. */
bool content_text_is_blank(const char *text, size_t size);
bool content_block_is_blank(json_object *block);
bool content_is_blank(json_object *content);
/* Appends the text of every block, with a blank line between two. */
void content_append_text(GString *out, json_object *content);
