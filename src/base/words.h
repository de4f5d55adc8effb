/*
 * words.h - text as the words that people search for.
 *
 * Words are folded, so that case, accents, ligatures and width make no difference. In scripts that
 * are written without spaces each character is a word, as is an emoji, so that any run of them can
 * be found as a phrase. A folded word holds no ASCII but small letters and digits.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { WORD_MAX_BYTES = 64 };

struct word {
	const char *start, *end;	 /* in the text */
	char folded[WORD_MAX_BYTES + 1]; /* only the start of a longer one */
	size_t size;
};

/* Reads the next word of valid UTF-8 and moves *text past it. Returns false if there is none. */
bool words_next(const char **text, const char *end, struct word *out);
/* Appends every word, folded and followed by a space. Returns how many there were. */
size_t words_append(GString *out, const char *text, size_t size);
