#include "core/skill_header.h"

#include <string.h>

#include "base/document.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_HEADER_BYTES = 64 << 10 };

/* A key starts its line. A comment that does, too, ends the value before it. */
#define KEY(name) "^[\"']?" name "[\"']?[ \t]*:"
#define NEXT_ENTRY "(?=" KEY("[\\w.-]+") "\\s|^#|\\z)"

static const GRegexCompileFlags by_line = G_REGEX_MULTILINE | G_REGEX_CASELESS;

static char *replace(const char *pattern, const char *text, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, by_line, 0, NULL);

	return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

static bool is_fence(const char *line)
{
	if (!g_str_has_prefix(line, "---") && !g_str_has_prefix(line, "..."))
		return false;
	line += strspn(line, "-.");
	return strspn(line, " \t") == strcspn(line, "\r\n");
}

/* The lines between the fences, each ending in a line feed. */
static bool cut_out(const char *text, GString *out, struct error *err)
{
	const char *line = text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? 3 : 0);

	line += strspn(line, " \t\r\n");
	if (!is_fence(line))
		return fail(err, ERR_INVALID,
			    "must start with a line of ---, then its name and description.");
	for (line += strcspn(line, "\r\n"); *line && out->len <= MAX_HEADER_BYTES;) {
		line += g_str_has_prefix(line, "\r\n") ? 2 : 1;
		/* A YAML document that was pasted in brings a fence of its own, before its keys. */
		if (is_fence(line) &&
		    (out->len || !g_regex_match_simple("\\A.*\\R" KEY("\\w+"), line, by_line, 0)))
			return true;

		size_t length = strcspn(line, "\r\n");

		g_string_append_c(g_string_append_len(out, line, (gssize)length), '\n');
		line += length;
	}
	return fail(err, ERR_INVALID, "has no line of --- to end its front matter within %d KiB.",
		    MAX_HEADER_BYTES >> 10);
}

/* NULL unless YAML reads the value as text. */
static char *read_as_yaml(const char *value)
{
	g_autofree char *entry = g_strconcat("value: ", value, NULL);
	auto_document struct document doc = { 0 };
	struct error ignored;

	if (!document_parse_yaml(&doc, entry, strlen(entry), &ignored))
		return NULL;
	return g_strdup(json_get_text(doc.root, "value"));
}

/* Unlike YAML, it keeps "rule #12": a comment has a space after its mark as well. */
static char *read_plain(const char *value)
{
	g_autofree char *bare = replace("\\A\\s*[|>][-+]?$|(^|[ \t])#([ \t].*)?$", value, "");

	return replace("\\s+", bare, " ");
}

/* Leaves *out alone if the key is missing or has no value. */
static bool read_entry(const char *header, const char *key, char **out, struct error *err)
{
	g_autofree char *pattern = g_strdup_printf(KEY("%s") "((?s).*?)" NEXT_ENTRY, key);
	g_autoptr(GRegex) regex = g_regex_new(pattern, by_line, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, header, 0, &match))
		return true;

	g_autofree char *value = g_match_info_fetch(match, 1);
	bool is_styled = g_regex_match_simple("\\A\\s*[\"'|>&!]", value, 0, 0);
	g_autofree char *text = (is_styled ? read_as_yaml(value) : NULL) ?: read_plain(value);

	if (g_match_info_next(match, NULL))
		return fail(err, ERR_INVALID, "has more than one %s.", key);
	if (*g_strstrip(text))
		*out = g_steal_pointer(&text);
	return true;
}

static bool make_name(const char *written, char **out, struct error *err)
{
	if (!written)
		return fail(err, ERR_INVALID, "has no name in its front matter.");

	g_autofree char *name = g_strdelimit(g_ascii_strdown(written, -1), " _", '-');

	if (!g_regex_match_simple("\\A[a-z0-9][a-z0-9-]*\\z", name, 0, 0) ||
	    strlen(name) > SKILL_NAME_MAX_LENGTH)
		return fail(err, ERR_INVALID,
			    "needs a name of at most %d letters, digits and hyphens, not \"%s\".",
			    SKILL_NAME_MAX_LENGTH, written);
	*out = g_steal_pointer(&name);
	return true;
}

bool skill_header_parse(const char *text, size_t size, const char *folder, struct skill_header *out,
			struct error *err)
{
	g_autoptr(GString) header = g_string_new(NULL);
	g_autofree char *whole = g_strndup(text, size);
	g_autofree char *name = NULL;
	g_autofree char *description = NULL;

	if (!g_utf8_validate_len(text, size, NULL))
		return fail(err, ERR_INVALID, "is not UTF-8 text; save it as UTF-8.");
	if (!cut_out(whole, header, err) || !read_entry(header->str, "name", &name, err) ||
	    !read_entry(header->str, "description", &description, err))
		return false;
	if (!description)
		return fail(err, ERR_INVALID, "has no description in its front matter.");
	if (g_utf8_strlen(description, -1) > SKILL_DESCRIPTION_MAX_LENGTH)
		return fail(err, ERR_INVALID, "has a description of more than %d characters.",
			    SKILL_DESCRIPTION_MAX_LENGTH);
	if (!make_name(name ?: folder, &out->name, err))
		return false;
	out->description = g_steal_pointer(&description);
	return true;
}

void skill_header_clear(struct skill_header *header)
{
	g_clear_pointer(&header->name, g_free);
	g_clear_pointer(&header->description, g_free);
}
