/*
 * search_terms.h - what someone typed into a search box.
 *
 * It is text, not syntax, so it cannot be malformed. Every term has to occur. A term is what lies
 * between quotes or else between spaces, its words have to follow each other, and with a trailing *
 * its last word only has to start the same.
 */
#pragma once

#include "base/words.h"

struct search_term {
	char **words; /* folded, and at least one */
	bool is_prefix;
};

/* An array of struct search_term, which the caller owns. */
GArray *search_terms_parse(const char *typed);
size_t search_terms_count_words(const GArray *terms);
/* One so short stands for thousands of words, and would take ten times as long as any other. */
bool search_terms_have_short_prefix(const GArray *terms);
/* Appends them as an FTS5 query. */
void search_terms_append_query(GString *out, const GArray *terms);
/* Writes the array `snippet`: the text around the first match, in parts that match or do not. */
void search_terms_write_snippet(GString *out, const GArray *terms, const char *text, size_t size);
