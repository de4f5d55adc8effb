#include "core/search_terms.h"

#include <string.h>

#include "base/emit.h"
#include "base/text.h"

enum { LEAD_CHARACTERS = 50, SNIPPET_BYTES = 240 };

#define ELLIPSIS "…"

enum { MIN_PREFIX_BYTES = 3 };

static void clear_term(void *term)
{
	g_strfreev(((struct search_term *)term)->words);
}

static void add_term(GArray *terms, const char *start, const char *end, bool is_prefix)
{
	g_autoptr(GString) words = g_string_new(NULL);

	if (!words_append(words, start, end - start))
		return;

	struct search_term term = { g_strsplit(g_strchomp(words->str), " ", -1),
				    is_prefix || end[-1] == '*' };

	g_array_append_val(terms, term);
}

GArray *search_terms_parse(const char *typed)
{
	GArray *terms = g_array_new(false, false, sizeof(struct search_term));
	const char *start = typed, *at;
	bool is_quoted = false;

	g_array_set_clear_func(terms, clear_term);
	for (at = typed; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		bool is_quote = g_utf8_strchr("\"“”„«»", -1, c);

		if (!is_quote && (is_quoted || !g_unichar_isspace(c)))
			continue;

		const char *next = g_utf8_next_char(at);

		add_term(terms, start, at, is_quoted && *next == '*');
		is_quoted ^= is_quote;
		start = next;
	}
	add_term(terms, start, at, false);
	return terms;
}

size_t search_terms_count_words(const GArray *terms)
{
	size_t count = 0;

	for (unsigned i = 0; i < terms->len; i++)
		count += g_strv_length(g_array_index(terms, struct search_term, i).words);
	return count;
}

bool search_terms_have_short_prefix(const GArray *terms)
{
	for (unsigned i = 0; i < terms->len; i++) {
		const struct search_term *term = &g_array_index(terms, struct search_term, i);

		if (term->is_prefix &&
		    strlen(term->words[g_strv_length(term->words) - 1]) < MIN_PREFIX_BYTES)
			return true;
	}
	return false;
}

void search_terms_append_query(GString *out, const GArray *terms)
{
	for (unsigned i = 0; i < terms->len; i++) {
		const struct search_term *term = &g_array_index(terms, struct search_term, i);
		g_autofree char *phrase = g_strjoinv(" ", term->words);

		g_string_append_printf(out, " \"%s\"%s", phrase, term->is_prefix ? "*" : "");
	}
}

/* Where the term ends, if `word` starts it. */
static const char *match_term(const struct search_term *term, const struct word *word,
			      const char *end)
{
	const char *text = word->end;
	char **wanted = term->words;
	struct word next;

	for (; wanted[1]; wanted++, word = &next) {
		if (strcmp(word->folded, *wanted) != 0 || !words_next(&text, end, &next))
			return NULL;
	}
	if (term->is_prefix)
		return g_str_has_prefix(word->folded, *wanted) ? text : NULL;
	return strcmp(word->folded, *wanted) ? NULL : text;
}

struct span {
	const char *start, *end;
};

/* The first match that starts before `limit`, or an empty span there. */
static struct span find_match(const GArray *terms, struct span text, const char *limit)
{
	for (struct word word; words_next(&text.start, text.end, &word) && word.start < limit;) {
		const char *longest = word.start;

		for (unsigned i = 0; i < terms->len; i++) {
			const char *end = match_term(&g_array_index(terms, struct search_term, i),
						     &word, text.end);

			longest = MAX(longest, end ?: longest);
		}
		if (longest > word.start)
			return (struct span){ word.start, longest };
	}
	return (struct span){ limit, limit };
}

/* It starts and ends at a space, where one is near. */
static struct span window_around(struct span text, const char *match)
{
	const char *start = match;

	for (int i = 0; i < LEAD_CHARACTERS && start > text.start; i++)
		start = g_utf8_prev_char(start);

	const char *space = start > text.start ? memchr(start, ' ', match - start) : NULL;

	start = space ? space + 1 : start;

	const char *end = start + text_prefix_size(start, text.end - start, SNIPPET_BYTES);

	space = end < text.end ? memrchr(match, ' ', end - match) : NULL;
	return (struct span){ start, space && space - start > SNIPPET_BYTES / 2 ? space : end };
}

/* Appends it as one line, without the controls that a terminal would obey. */
static void append_flat(GString *out, const char *at, const char *end)
{
	for (; at < end; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		if (!g_unichar_isspace(c) && !g_unichar_iscntrl(c))
			g_string_append_unichar(out, c);
		else if (!out->len || out->str[out->len - 1] != ' ')
			g_string_append_c(out, ' ');
	}
}

/* Empties `part`. */
static void write_part(GString *out, GString *part, bool is_match)
{
	if (!part->len)
		return;
	emit_object(out, NULL);
	emit_text(out, "text", part->str);
	emit_bool(out, "is_match", is_match);
	emit_object_end(out);
	g_string_truncate(part, 0);
}

void search_terms_write_snippet(GString *out, const GArray *terms, const char *text, size_t size)
{
	const struct span whole = { text, text + size };
	struct span match = find_match(terms, whole, whole.end);
	struct span window = window_around(whole, match.start < whole.end ? match.start : text);
	g_autoptr(GString) part = g_string_new(window.start > text ? ELLIPSIS : "");
	const char *at = window.start;

	emit_array(out, "snippet");
	while (match.start < window.end) {
		append_flat(part, at, match.start);
		write_part(out, part, false);
		at = MIN(match.end, window.end);
		append_flat(part, match.start, at);
		write_part(out, part, true);
		match = find_match(terms, (struct span){ at, whole.end }, window.end);
	}
	append_flat(part, at, window.end);
	g_string_append(part, window.end < whole.end ? ELLIPSIS : "");
	write_part(out, part, false);
	emit_array_end(out);
}
