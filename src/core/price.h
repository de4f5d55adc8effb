/*
 * price.h - what a model's tokens cost. All money is an integer.
 *
 * The list in conf/prices.yaml comes with each release. An operator's own prices take its place.
 */
#pragma once

#include "core/page.h"
#include "core/usage.h"

enum { RATE_INPUT, RATE_OUTPUT, RATE_CACHE_READ, RATE_CACHE_WRITE, RATE_COUNT };

struct price {
	bool is_known;
	int64_t rates[RATE_COUNT]; /* in millionths of a dollar a million tokens */
	int64_t long_above;	   /* input tokens above which the next rates apply; 0 for never */
	int64_t long_rates[RATE_COUNT];
};

/* By the provider's name, or else its vendor's. A date at the end of `model` may be missing. */
bool price_load(struct db *db, const char *provider, const char *vendor, const char *model,
		struct price *out, struct error *err);
int64_t price_nano_usd(const struct price *price, const struct usage *usage);

extern const struct field price_fields[];
extern const struct listing price_listing; /* of any scope */

/* Writes the price that it stores. */
bool price_set(struct db *db, json_object *body, GString *out, struct error *err);
bool price_delete(struct db *db, const char *id, struct error *err);
/* At start. Writes nothing unless the list has changed. */
bool price_import_list(struct db *db, struct error *err);
