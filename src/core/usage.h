/* usage.h - tokens and time spent, by a request, a thread or a session. */
#pragma once

#include "store/query.h"

struct usage {
	int64_t input_tokens; /* those that were neither read from a cache nor written to one */
	int64_t output_tokens;
	int64_t cache_read_tokens;
	int64_t cache_write_tokens;
	int64_t active_ms;
	int64_t nano_usd;
	int64_t unpriced; /* requests whose tokens are known, and their cost not */
};

/* The columns of a session `s` and of a thread `t`, in the order that usage_from_row() reads. */
#define SESSION_USAGE                                                                              \
	"s.input_tokens, s.output_tokens, s.cache_read_tokens, s.cache_write_tokens, s.active_ms, s.nano_usd, s.unpriced"
#define THREAD_USAGE                                                                               \
	"t.input_tokens, t.output_tokens, t.cache_read_tokens, t.cache_write_tokens, t.active_ms, t.nano_usd, t.unpriced"

static inline int64_t usage_prompt_tokens(const struct usage *usage)
{
	return usage->input_tokens + usage->cache_read_tokens + usage->cache_write_tokens;
}

struct usage usage_from_row(sqlite3_stmt *row, int first_column);
/* The `usage` of a session or a thread. */
void usage_write(GString *out, const struct usage *usage);
/* Its `stats`, for something that has existed for `duration_ms`. */
void usage_write_stats(GString *out, const struct usage *usage, int64_t duration_ms);
/* The `model_usage` of one request. */
void usage_write_request(GString *out, const struct usage *usage);
