#include "core/usage.h"

#include "base/emit.h"
#include "core/money.h"

struct usage usage_from_row(sqlite3_stmt *row, int first_column)
{
	return (struct usage){
		.input_tokens = column_int(row, first_column),
		.output_tokens = column_int(row, first_column + 1),
		.cache_read_tokens = column_int(row, first_column + 2),
		.cache_write_tokens = column_int(row, first_column + 3),
		.active_ms = column_int(row, first_column + 4),
		.nano_usd = column_int(row, first_column + 5),
		.unpriced = column_int(row, first_column + 6),
	};
}

static void write_counts(GString *out, const struct usage *usage)
{
	emit_int(out, "input_tokens", usage->input_tokens);
	emit_int(out, "output_tokens", usage->output_tokens);
	emit_int(out, "cache_read_input_tokens", usage->cache_read_tokens);
}

void usage_write(GString *out, const struct usage *usage)
{
	emit_object(out, "usage");
	write_counts(out, usage);
	emit_object(out, "cache_creation");
	emit_int(out, "ephemeral_5m_input_tokens", usage->cache_write_tokens);
	emit_object_end(out);
	emit_thousandths(out, "active_seconds", usage->active_ms);
	if (usage->nano_usd && !usage->unpriced)
		money_write(out, "list_cost", usage->nano_usd);
	emit_object_end(out);
}

void usage_write_stats(GString *out, const struct usage *usage, int64_t duration_ms)
{
	emit_object(out, "stats");
	emit_thousandths(out, "active_seconds", usage->active_ms);
	emit_thousandths(out, "duration_seconds", duration_ms);
	emit_object_end(out);
}

void usage_write_request(GString *out, const struct usage *usage)
{
	emit_object(out, "model_usage");
	write_counts(out, usage);
	emit_int(out, "cache_creation_input_tokens", usage->cache_write_tokens);
	emit_object_end(out);
}
