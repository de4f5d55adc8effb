/* text.h - measuring and shortening UTF-8 text. */
#pragma once

#include <glib.h>

/* In characters. Unlike g_utf8_strlen(), it does not stop at a NUL. */
size_t text_length(const char *text, size_t size);
/* The most of `text`, up to `max_bytes`, that ends between two characters. */
size_t text_prefix_size(const char *text, size_t size, size_t max_bytes);
/* Appends `text`; if it is longer than `max_bytes`, its two ends with a note between them. */
void text_append_clipped(GString *out, const char *text, size_t size, size_t max_bytes);
