/* content.h - the blocks that messages and tool results are made of. */
#pragma once

#include "base/field.h"

enum { CONTENT_MAX_BLOCKS = 1000 };

/* One item of a `content` list: of a message, of a tool's result, and of a system message. */
extern const struct field content_block, content_result_block, content_text_block;

/* Checks what the tables cannot: that inline bytes are what they are said to be. */
bool content_check(json_object *content, struct error *err);

/* Providers refuse text that is empty or all white space. */
bool content_text_is_blank(const char *text, size_t size);
bool content_block_is_blank(json_object *block);
bool content_is_blank(json_object *content);
/* An image or a PDF, as opposed to anything that can be shown as text. */
bool content_block_is_media(json_object *block);

/* These append all but media, with a blank line before each block unless `out` is empty. */
void content_append_block(GString *out, json_object *block);
void content_append_text(GString *out, json_object *content);

/* The caller owns the block. */
json_object *content_new_text(const char *text);
/* These write one block. */
void content_write_text(GString *out, const char *text, size_t size);
void content_write_media(GString *out, const char *media_type, const char *bytes, size_t size);
