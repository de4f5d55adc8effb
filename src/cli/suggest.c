#include "cli/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_WORD = 40, MIN_PREFIX = 3 };

static bool is_same(char a, char b)
{
	return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* The fewest letters to add, drop, replace or swap with a neighbour. */
static size_t count_edits(const char *a, size_t a_size, const char *b, size_t b_size)
{
	size_t edits[MAX_WORD + 1][MAX_WORD + 1];

	for (size_t i = 0; i <= a_size; i++) {
		for (size_t j = 0; j <= b_size; j++) {
			if (!i || !j) {
				edits[i][j] = i + j;
				continue;
			}
			edits[i][j] = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
					  edits[i - 1][j - 1] + !is_same(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && is_same(a[i - 1], b[j - 2]) &&
			    is_same(a[i - 2], b[j - 1]))
				edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
		}
	}
	return edits[a_size][b_size];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
	size_t typed_size = strlen(suggestion->typed), size = strlen(candidate);

	if (typed_size > MAX_WORD || size > MAX_WORD)
		return;

	size_t distance = count_edits(suggestion->typed, typed_size, candidate, size);
	bool is_close =
		distance <= (typed_size > 4 ? 2 : 1) ||
		(typed_size >= MIN_PREFIX && g_str_has_prefix(candidate, suggestion->typed));

	if (is_close && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
