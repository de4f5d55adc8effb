#include "fcgi/multipart.h"

#include <string.h>
#include <unistd.h>

enum { WINDOW_BYTES = 128 << 10, MAX_HEAD_BYTES = 16 << 10, MAX_BOUNDARY_BYTES = 200 };

/* The part of the body that is in memory. It only moves forward. */
struct window {
	int fd;
	int64_t start;
	size_t size;
	char bytes[WINDOW_BYTES];
};

/* At least `size` bytes from `offset`, unless the body ends first. Sets *available. */
static const char *view(struct window *window, int64_t offset, size_t size, size_t *available)
{
	if (offset < window->start ||
	    offset + (int64_t)size > window->start + (int64_t)window->size) {
		ssize_t count = pread(window->fd, window->bytes, sizeof(window->bytes), offset);

		window->start = offset;
		window->size = MAX(count, 0);
	}
	*available = window->size - (offset - window->start);
	return window->bytes + (offset - window->start);
}

/* The offset of the first `text` from `offset` on, or -1. */
static int64_t find(struct window *window, int64_t offset, const char *text)
{
	size_t length = strlen(text), available;

	for (;; offset += (int64_t)(available - length + 1)) {
		const char *bytes = view(window, offset, length, &available);
		const char *found = memmem(bytes, available, text, length);

		if (found || available < length)
			return found ? offset + (found - bytes) : -1;
	}
}

static bool has_at(struct window *window, int64_t offset, const char *text)
{
	size_t available;
	const char *bytes = view(window, offset, strlen(text), &available);

	return available >= strlen(text) && !memcmp(bytes, text, strlen(text));
}

/* Browsers write a quote as %22 and leave a backslash alone. Others put a backslash before it. */
static char *read_value(const char **cursor)
{
	const char *start = *cursor;
	bool is_quoted = *start == '"';
	const char *end = start + strcspn(start, "; \t");

	if (is_quoted) {
		end = ++start;
		while (*end && (*end != '"' || end[-1] == '\\'))
			end++;
	}

	GString *value = g_string_new_len(start, end - start);

	g_string_replace(value, "\\\"", "\"", 0);
	g_string_replace(value, "%22", "\"", 0);
	*cursor = end;
	return g_string_free(value, false);
}

/* Of a header such as `form-data; name="file"`. The caller owns it. NULL if it has none. */
static char *find_parameter(const char *header, const char *name)
{
	for (const char *at = strchr(header, ';'); at; at = strchr(at, ';')) {
		const char *key = at + strspn(at, "; \t");
		size_t length = strcspn(key, "=;");

		at = key + length + (key[length] == '=');

		g_autofree char *value = read_value(&at);

		if (length == strlen(name) && !g_ascii_strncasecmp(key, name, length))
			return g_steal_pointer(&value);
	}
	return NULL;
}

static const char *find_header(char **lines, const char *name_and_colon)
{
	for (size_t length = strlen(name_and_colon); *lines; lines++) {
		if (!g_ascii_strncasecmp(*lines, name_and_colon, length))
			return g_strstrip(*lines + length);
	}
	return NULL;
}

static void read_head(const char *head, struct form_part *part)
{
	g_auto(GStrv) lines = g_strsplit(head, "\r\n", -1);
	const char *disposition = find_header(lines, "Content-Disposition:") ?: "";
	const char *type = find_header(lines, "Content-Type:");
	g_autofree char *encoded = find_parameter(disposition, "filename*");
	const char *escaped = encoded ? strrchr(encoded, '\'') : NULL;

	part->name = find_parameter(disposition, "name");
	part->filename = escaped ? g_uri_unescape_string(escaped + 1, NULL) : NULL;
	part->filename = part->filename ?: find_parameter(disposition, "filename");
	part->media_type = type ? g_ascii_strdown(type, (gssize)strcspn(type, "; \t")) : NULL;
}

static void clear_part(void *data)
{
	struct form_part *part = data;

	g_free(part->name);
	g_free(part->filename);
	g_free(part->media_type);
}

static bool malformed(const char *fault, struct error *err)
{
	return fail(err, ERR_INVALID, "The multipart body is malformed: %s.", fault);
}

/* *offset is just after a delimiter, and moves to just after the next. */
static bool read_part(struct window *window, const char *delimiter, int64_t *offset, GArray *parts,
		      struct error *err)
{
	struct form_part part = { .fd = window->fd };
	size_t available;
	const char *bytes = view(window, *offset, MAX_HEAD_BYTES, &available);
	const char *head_end = memmem(bytes, MIN(available, MAX_HEAD_BYTES), "\r\n\r\n", 4);

	if (!head_end)
		return malformed("the headers of a part have no end", err);

	g_autofree char *head = g_strndup(bytes, head_end - bytes);

	part.offset = *offset + (head_end - bytes) + 4;
	*offset = find(window, part.offset, delimiter);
	if (*offset < 0)
		return malformed("it ends before its last boundary", err);
	part.size = *offset - part.offset;
	*offset += (int64_t)strlen(delimiter);
	read_head(head, &part);
	g_array_append_val(parts, part);
	return part.name || malformed("a part has no name", err);
}

bool multipart_split(int fd, const char *content_type, GArray **out, struct error *err)
{
	static const char form[] = "multipart/form-data";
	g_autofree char *boundary = find_parameter(content_type, "boundary");

	if (g_ascii_strncasecmp(content_type, form, strlen(form)) != 0 || !boundary || !*boundary ||
	    strlen(boundary) > MAX_BOUNDARY_BYTES)
		return fail(err, ERR_INVALID,
			    "The body must be %s with a boundary, as `curl -F` sends.", form);

	g_autoptr(GArray) parts = g_array_new(false, false, sizeof(struct form_part));
	g_autofree char *delimiter = g_strconcat("\r\n--", boundary, NULL);
	g_autofree struct window *window = g_new0(struct window, 1);

	g_array_set_clear_func(parts, clear_part);
	window->fd = fd;

	/* The first needs no line break before it. */
	const char *first = delimiter + strlen("\r\n");
	int64_t offset = find(window, 0, first);

	if (offset < 0)
		return malformed("it does not hold its boundary", err);
	for (offset += (int64_t)strlen(first); !has_at(window, offset, "--");) {
		if (parts->len == MULTIPART_MAX_PARTS)
			return fail(err, ERR_TOO_LARGE, "A form may have at most %d parts.",
				    MULTIPART_MAX_PARTS);
		if (!read_part(window, delimiter, &offset, parts, err))
			return false;
	}
	*out = g_steal_pointer(&parts);
	return true;
}
