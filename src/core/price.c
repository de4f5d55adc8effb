#include "core/price.h"

#include <math.h>
#include <string.h>

#include "base/document.h"
#include "base/embed.h"
#include "base/emit.h"
#include "base/id.h"

EMBED(price_list, "conf/prices.yaml");

#define RATE_FIELD(key)                                                                            \
	MEMBER(key, FIELD_NUMBER), .max = 100000, .doc = "US dollars a million tokens."
/* clang-format off */
#define RATE_FIELDS \
	{ RATE_FIELD("input"), .required = true }, \
	{ RATE_FIELD("output"), .required = true }, \
	{ RATE_FIELD("cache_read") }, \
	{ RATE_FIELD("cache_write") }
/* clang-format on */

static const char *const rate_names[RATE_COUNT] = { "input", "output", "cache_read",
						    "cache_write" };

static const struct field long_fields[] = {
	RATE_FIELDS,
	{ MEMBER("above_input_tokens", FIELD_INTEGER), .required = true, .min = 1 },
	{ 0 },
};

const struct field price_fields[] = {
	{ MEMBER("provider", FIELD_TEXT), .required = true, .min = 1, .max = 64,
	  .doc = "The name of a provider, or of a vendor." },
	{ MEMBER("model", FIELD_TEXT), .required = true, .min = 1, .max = 256 },
	RATE_FIELDS,
	{ MEMBER("long_context", FIELD_OBJECT), .members = long_fields },
	{ 0 },
};

enum { PK, ID, PROVIDER, MODEL, IS_OWN, RATES };

#define SELECT_PRICE "SELECT pk, id, provider, model, is_own, rates FROM price"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "price");
	emit_text(out, "provider", column_text(row, PROVIDER));
	emit_text(out, "model", column_text(row, MODEL));
	emit_text(out, "source", column_int(row, IS_OWN) ? "operator" : "built_in");
	emit_members(out, column_text(row, RATES));
	emit_object_end(out);
}

const struct listing price_listing = {
	LISTING_SQL(SELECT_PRICE " WHERE provider = ifnull(:provider, provider)", "pk"),
	.locate = "SELECT pk FROM price WHERE id = ?2",
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

/* Cached tokens cost as much as others unless it says otherwise. */
static void read_rates(json_object *from, int64_t *rates)
{
	for (int i = 0; i < RATE_COUNT; i++)
		rates[i] = llround(json_object_get_double(json_get(from, rate_names[i])
								  ?: json_get(from, "input")) *
				   1e6);
}

bool price_load(struct db *db, const char *provider, const char *vendor, const char *model,
		struct price *out, struct error *err)
{
	static const char sql[] =
		"SELECT rates FROM price WHERE provider IN (?1, ?2) AND model IN (?3,"
		" iif(?3 GLOB '*-20[0-9][0-9][0-9][0-9][0-9][0-9]', substr(?3, 1, length(?3) - 9), NULL),"
		" iif(?3 GLOB '*-20[0-9][0-9]-[0-9][0-9]-[0-9][0-9]', substr(?3, 1, length(?3) - 11), NULL))"
		" ORDER BY is_own DESC, provider != ?1, model != ?3";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(provider, vendor, model), err);
	enum query_step step = query_step(stmt, err);

	*out = (struct price){ .is_known = step == QUERY_ROW };
	if (step != QUERY_ROW)
		return step == QUERY_DONE;

	auto_json json_object *rates = json_parse_stored(column_text(stmt, 0));

	read_rates(rates, out->rates);
	read_rates(json_get(rates, "long_context"), out->long_rates);
	out->long_above = json_get_int(json_get(rates, "long_context"), "above_input_tokens");
	return true;
}

int64_t price_nano_usd(const struct price *price, const struct usage *usage)
{
	const int64_t tokens[RATE_COUNT] = { usage->input_tokens, usage->output_tokens,
					     usage->cache_read_tokens, usage->cache_write_tokens };
	bool is_long = price->long_above && usage_prompt_tokens(usage) > price->long_above;
	__int128 pico_usd = 0;

	for (int i = 0; i < RATE_COUNT; i++)
		pico_usd += (__int128)tokens[i] * (is_long ? price->long_rates : price->rates)[i];
	return (int64_t)((pico_usd + 999) /
			 1000); /* up, so that nothing that costs shows as free */
}

static bool store(struct db *db, const char *provider, const char *model, bool is_own,
		  const char *rates, struct error *err)
{
	static const char sql[] =
		"INSERT INTO price (id, provider, model, is_own, rates) VALUES (?1, ?2, ?3, ?4, ?5)"
		" ON CONFLICT DO UPDATE SET rates = ?5 WHERE rates != ?5";
	struct id id = id_generate("price");

	return query_run(db, sql, ARGS(id.text, provider, model, is_own, rates), err);
}

bool price_set(struct db *db, json_object *body, GString *out, struct error *err)
{
	static const char sql[] = SELECT_PRICE " WHERE provider = ?1 AND model = ?2 AND is_own";
	const char *provider = json_get_text(body, "provider"),
		   *model = json_get_text(body, "model");
	g_autoptr(GString) rates = g_string_new(NULL);

	emit_object(rates, NULL);
	for (const struct field *field = field_find(price_fields, "input"); field->name; field++) {
		if (json_get(body, field->name))
			emit_tree(rates, field->name, json_get(body, field->name));
	}
	emit_object_end(rates);
	if (!store(db, provider, model, true, rates->str, err))
		return false;

	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(provider, model), err);

	if (!query_find(row, "price", model, err))
		return false;
	write_row(out, row);
	return true;
}

bool price_delete(struct db *db, const char *id, struct error *err)
{
	auto_stmt sqlite3_stmt *row = query_start(db, SELECT_PRICE " WHERE id = ?1", ARGS(id), err);

	if (!query_find(row, "price", id, err))
		return false;
	if (!column_int(row, IS_OWN))
		return fail(err, ERR_INVALID,
			    "A built-in price cannot be deleted. Set your own over it.");
	query_release(&row);
	return query_run(db, "DELETE FROM price WHERE id = ?1", ARGS(id), err);
}

static void write_listed_rates(GString *out, json_object *numbers, size_t first)
{
	for (size_t i = 0; i < RATE_COUNT; i++)
		emit_tree(out, rate_names[i], json_item(numbers, first + i));
}

static bool import_vendor(struct db *db, const char *vendor, json_object *models, struct error *err)
{
	json_object_object_foreach(models, model, numbers) {
		g_autoptr(GString) rates = g_string_new(NULL);

		emit_object(rates, NULL);
		write_listed_rates(rates, numbers, 0);
		if (json_count(numbers) > RATE_COUNT) {
			emit_object(rates, "long_context");
			emit_tree(rates, "above_input_tokens", json_item(numbers, RATE_COUNT));
			write_listed_rates(rates, numbers, RATE_COUNT + 1);
			emit_object_end(rates);
		}
		emit_object_end(rates);
		if (!store(db, vendor, model, false, rates->str, err))
			return false;
	}
	return true;
}

bool price_import_list(struct db *db, struct error *err)
{
	auto_document struct document list = { 0 };

	if (!document_parse_yaml(&list, price_list, strlen(price_list), err))
		return false;
	json_object_object_foreach(list.root, vendor, models) {
		if (!import_vendor(db, vendor, models, err))
			return false;
	}
	return true;
}
