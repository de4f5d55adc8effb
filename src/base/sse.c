#include "base/sse.h"

#include <string.h>

void sse_parser_init(struct sse_parser *parser, sse_handler *on_event, void *context)
{
	*parser = (struct sse_parser){ .on_event = on_event,
				       .context = context,
				       .line = g_string_new(NULL),
				       .data = g_string_new(NULL) };
}

void sse_parser_clear(struct sse_parser *parser)
{
	g_string_free(parser->line, true);
	g_string_free(parser->data, true);
}

static bool end_event(struct sse_parser *parser, struct error *err)
{
	GString *data = parser->data;
	bool ok = true;

	if (data->len > 1) {
		g_string_truncate(data, data->len - 1);
		ok = parser->on_event(parser->context, data->str, data->len, err);
	}
	g_string_truncate(data, 0);
	return ok;
}

static bool take_line(struct sse_parser *parser, const char *line, size_t size, struct error *err)
{
	size_t skip = strlen("data:");

	if (!size)
		return end_event(parser, err);
	if (size < skip || memcmp(line, "data:", skip) != 0)
		return true;
	skip += size > skip && line[skip] == ' ';
	g_string_append_len(parser->data, line + skip, (gssize)(size - skip));
	g_string_append_c(parser->data, '\n');
	return true;
}

bool sse_parser_feed(struct sse_parser *parser, const char *bytes, size_t size, struct error *err)
{
	GString *line = parser->line;

	for (const char *end = bytes + size; bytes < end;) {
		const char *stop = bytes;

		while (stop < end && *stop != '\n' && *stop != '\r')
			stop++;
		if (line->len + parser->data->len + (stop - bytes) > SSE_MAX_EVENT_BYTES)
			return fail(err, ERR_TOO_LARGE, "A streamed event is larger than %d MiB.",
				    SSE_MAX_EVENT_BYTES >> 20);
		g_string_append_len(line, bytes, stop - bytes);
		if (stop == end)
			break;

		bool ends_crlf = *stop == '\n' && parser->after_cr && !line->len;

		parser->after_cr = *stop == '\r';
		if (!ends_crlf && !take_line(parser, line->str, line->len, err))
			return false;
		g_string_truncate(line, 0);
		bytes = stop + 1;
	}
	return true;
}
