/*
 * memory_view.h - memories as the API shows them.
 *
 * They are listed in the order of their paths' bytes, and a cursor is a place in that order. Not
 * every item has an id, so `next_page` is the only way through the list.
 */
#pragma once

#include "core/memory_store.h"

struct memory_page {
	const char *prefix; /* ends with a slash */
	const char *cursor; /* or NULL */
	int64_t limit;
	bool folds; /* each directory below the prefix is one item */
	bool with_content;
};

bool memory_view_write(struct db *db, const struct memory_store *store, int64_t pk,
		       bool with_content, GString *out, struct error *err);
bool memory_view_write_page(struct db *db, const struct memory_store *store,
			    const struct memory_page *page, GString *out, struct error *err);
