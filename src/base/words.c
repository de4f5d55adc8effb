#include "base/words.h"

#include <string.h>

enum role {
	SEPARATOR,
	LETTER,
	WHOLE_WORD,
	MARK,	 /* part of the character before it */
	IGNORED, /* the same, but left out */
};

enum { FIRST_EMOJI = 0x2600, ZERO_WIDTH_SPACE = 0x200B };

/* Unlike the vowel signs of India or the voicing marks of Japan, people leave these out. */
static bool is_optional_mark(gunichar c)
{
	GUnicodeScript script = g_unichar_get_script(c);

	return (c >= 0x0300 && c <= 0x036F) || /* accents */
	       (c >= 0x064B && c <= 0x065F) || /* Arabic vowels */
	       (c >= 0xFE00 && c <= 0xFE0F) || /* variation selectors */
	       script == G_UNICODE_SCRIPT_HEBREW || script == G_UNICODE_SCRIPT_ARABIC;
}

static enum role role_of(gunichar c)
{
	GUnicodeBreakType breaking = g_unichar_break_type(c);

	if (g_unichar_ismark(c))
		return is_optional_mark(c) ? IGNORED : MARK;
	if (breaking == G_UNICODE_BREAK_HANGUL_V_JAMO || breaking == G_UNICODE_BREAK_HANGUL_T_JAMO)
		return MARK;
	if (g_unichar_isalnum(c))
		return g_unichar_iswide(c) || breaking == G_UNICODE_BREAK_COMPLEX_CONTEXT
			       ? WHOLE_WORD
			       : LETTER;
	if (g_unichar_type(c) == G_UNICODE_FORMAT && c != ZERO_WIDTH_SPACE)
		return IGNORED;
	return c >= FIRST_EMOJI && g_unichar_type(c) == G_UNICODE_OTHER_SYMBOL ? WHOLE_WORD
									       : SEPARATOR;
}

static void append(struct word *word, const char *bytes, size_t size)
{
	if (word->size + size > WORD_MAX_BYTES)
		return;
	memcpy(word->folded + word->size, bytes, size);
	word->size += size;
}

static void append_folded(struct word *word, gunichar c)
{
	char bytes[8] = { 0 };

	/* By way of the capital, which the two small sigmas share. */
	c = g_unichar_tolower(g_unichar_toupper(c));
	g_unichar_to_utf8(c == U'ø' ? 'o' : c, bytes);

	/* Letters such as æ, ł and ß have no accent to take off, but do have a plain spelling. */
	bool is_special = bytes[1] && g_unichar_get_script(c) == G_UNICODE_SCRIPT_LATIN;
	g_autofree char *plain = is_special ? g_str_to_ascii(bytes, "C") : NULL;
	bool is_spelt = plain && *plain && !plain[strspn(plain, G_CSET_a_2_z)];
	const char *folded = is_spelt ? plain : bytes;

	append(word, folded, strlen(folded));
}

/* Returns false, with the word unchanged, if `c` is no part of it. */
static bool extend(struct word *word, bool *is_whole, gunichar c)
{
	gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = { c };
	size_t count = 1;

	/* Not symbols, or ™ would become two more letters of the name before it. */
	if (g_unichar_isalnum(c))
		count = g_unichar_fully_decompose(c, true, parts, G_N_ELEMENTS(parts));

	enum role role = role_of(parts[0]);
	bool starts = role == LETTER || role == WHOLE_WORD;

	if (word->size ? role == SEPARATOR || role == WHOLE_WORD || (starts && *is_whole) : !starts)
		return false;
	*is_whole |= role == WHOLE_WORD;
	for (size_t i = 0; i < count; i++) {
		role = i ? role_of(parts[i]) : role;
		if (role != SEPARATOR && role != IGNORED)
			append_folded(word, parts[i]);
	}
	return true;
}

static bool extend_ascii(struct word *word, bool is_whole, char c)
{
	if (is_whole || !g_ascii_isalnum(c))
		return false;
	if (word->size < WORD_MAX_BYTES)
		word->folded[word->size++] = g_ascii_tolower(c);
	return true;
}

bool words_next(const char **text, const char *end, struct word *out)
{
	const char *at = *text;
	bool is_whole = false;

	for (out->size = 0; at < end; at = g_utf8_next_char(at)) {
		if (!out->size)
			out->start = at;

		bool belongs = (guchar)*at < 0x80 ? extend_ascii(out, is_whole, *at)
						  : extend(out, &is_whole, g_utf8_get_char(at));

		if (!belongs && out->size)
			break;
	}
	out->folded[out->size] = '\0';
	out->end = *text = at;
	return out->size;
}

size_t words_append(GString *out, const char *text, size_t size)
{
	const char *end = text + size;
	size_t count = 0;

	for (struct word word; words_next(&text, end, &word); count++) {
		g_string_append_len(out, word.folded, (gssize)word.size);
		g_string_append_c(out, ' ');
	}
	return count;
}
