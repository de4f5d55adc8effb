#include "core/memory_path.h"

#include <string.h>

static bool check_characters(const char *path, struct error *err)
{
	if (!g_utf8_validate(path, -1, NULL))
		return fail_field(err, "path", "must be UTF-8.");
	for (const char *at = path; *at; at = g_utf8_next_char(at)) {
		GUnicodeType type = g_unichar_type(g_utf8_get_char(at));

		if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
		    type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR)
			return fail_field(err, "path",
					  "cannot hold the invisible character U+%04X.",
					  g_utf8_get_char(at));
	}

	g_autofree char *composed = g_utf8_normalize(path, -1, G_NORMALIZE_NFC);

	return !strcmp(composed, path) ||
	       fail_field(err, "path", "must be in Unicode Normalization Form C.");
}

bool memory_path_check(const char *path, struct error *err)
{
	if (*path != '/')
		return fail_field(err, "path", "must start with /.");
	if (strlen(path) > MEMORY_PATH_MAX_BYTES)
		return fail_field(err, "path", "may have at most %d bytes.", MEMORY_PATH_MAX_BYTES);

	g_auto(GStrv) segments = g_strsplit(path, "/", -1);

	for (int i = 1; segments[i]; i++) {
		if (i > MEMORY_PATH_MAX_SEGMENTS)
			return fail_field(err, "path", "may have at most %d segments.",
					  MEMORY_PATH_MAX_SEGMENTS);
		if (!*segments[i])
			return fail_field(err, "path", "cannot end with / or hold //.");
		if (!strcmp(segments[i], ".") || !strcmp(segments[i], ".."))
			return fail_field(err, "path", "cannot have . or .. as a segment.");
	}
	return check_characters(path, err);
}

char *memory_path_for_conflict(const char *path, const char *tag)
{
	const char *name = strrchr(path, '/') + 1;
	const char *extension = strrchr(name + 1, '.') ?: name + strlen(name);

	return g_strdup_printf("%.*s.conflict-%s%s", (int)(extension - path), path, tag, extension);
}

char *memory_path_slug(const char *name)
{
	/* Leaves room, within a file name, for the suffix that tells equal slugs apart. */
	enum { MAX_LENGTH = 240 };
	GString *slug = g_string_new(NULL);

	for (const char *at = name; *at && slug->len < MAX_LENGTH; at++) {
		if (!g_ascii_isalnum(*at))
			continue;
		if (slug->len && !g_ascii_isalnum(at[-1]))
			g_string_append_c(slug, '-');
		g_string_append_c(slug, g_ascii_tolower(*at));
	}
	if (!slug->len)
		g_string_append(slug, "store");
	return g_string_free(slug, false);
}
