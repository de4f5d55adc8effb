#include "base/text.h"

size_t text_length(const char *text, size_t size)
{
	size_t count = 0;

	for (size_t i = 0; i < size; i++)
		count += (text[i] & 0xc0) != 0x80;
	return count;
}

size_t text_prefix_size(const char *text, size_t size, size_t max_bytes)
{
	if (size <= max_bytes)
		return size;
	return g_utf8_find_prev_char(text, text + max_bytes + 1) - text;
}

void text_append_clipped(GString *out, const char *text, size_t size, size_t max_bytes)
{
	if (size <= max_bytes) {
		g_string_append_len(out, text, (gssize)size);
		return;
	}

	size_t head = text_prefix_size(text, size, max_bytes * 2 / 3);
	size_t tail = text_prefix_size(text, size, size - max_bytes / 3);

	g_string_append_len(out, text, (gssize)head);
	g_string_append_printf(out, "\n[%zu bytes are left out here.]\n", tail - head);
	g_string_append_len(out, text + tail, (gssize)(size - tail));
}
