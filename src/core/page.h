/*
 * page.h - lists, a page at a time.
 *
 * A list is ordered by an integer key, and a cursor names a place in that order, so a page costs
 * the same wherever it is and rows that come or go never shift it.
 */
#pragma once

#include "base/field.h"
#include "store/query.h"

enum { PAGE_MAX_LIMIT = 1000 };

/* clang-format off */
/* The query parameters of every list. */
#define PAGE_FIELDS \
	{ MEMBER("limit", FIELD_INTEGER), .min = 1, .max = PAGE_MAX_LIMIT }, \
	{ MEMBER("page", FIELD_TEXT), .doc = "A next_page or prev_page, or a number from 1." }, \
	{ MEMBER("after_id", FIELD_TEXT), .doc = "Start after the item with this id." }, \
	{ MEMBER("before_id", FIELD_TEXT), .doc = "End before the item with this id." }, \
	{ MEMBER("order", FIELD_TEXT), CHOICES("asc", "desc") }

/* Those of a list whose SQL uses :from and :to, the bounds that these set, both inclusive. */
#define PAGE_TIME_FIELDS \
	{ MEMBER("created_at[gt]", FIELD_TEXT), .doc = "An RFC 3339 time." }, \
	{ MEMBER("created_at[gte]", FIELD_TEXT), .doc = "An RFC 3339 time." }, \
	{ MEMBER("created_at[lt]", FIELD_TEXT), .doc = "An RFC 3339 time." }, \
	{ MEMBER("created_at[lte]", FIELD_TEXT), .doc = "An RFC 3339 time." }
/* clang-format on */

/*
 * `select` yields the key and the id first, and ends in a WHERE clause. It may use :scope, and
 * any query parameter by name; one that is absent is NULL, and a list is a JSON array.
 */
#define LISTING_SQL(select, key)                                                                   \
	.ascending = select " AND " key " > :after ORDER BY " key,                                 \
	.descending = select " AND " key " < :after ORDER BY " key " DESC"

struct listing {
	const char *ascending, *descending;
	const char *locate; /* the key of the row in scope ?1 whose id is ?2, or NULL if none has */
	bool oldest_first;
	int default_limit; /* 20 if not set */
	void (*write_row)(GString *out, sqlite3_stmt *row);
};

/* `query` has been validated. `scope` is the key of what holds the rows: a project, say. */
bool page_write(struct db *db, const struct listing *listing, int64_t scope, json_object *query,
		GString *out, struct error *err);
