/*
 * charge.h - what each model request cost, and the totals that reports and budgets read.
 *
 * Totals are kept per day as requests are recorded, so no report has to add up requests. A number
 * always says where it came from, and one that is not known is null rather than zero.
 */
#pragma once

#include "core/thread.h"
#include "core/usage.h"

enum { DAY_MS = 24 * 60 * 60 * 1000 };

enum source { SOURCE_UNAVAILABLE, SOURCE_ESTIMATED, SOURCE_REPORTED };

/* What a total is kept for. Their numbers are stored. */
enum account { ACCOUNT_PROJECT, ACCOUNT_AGENT, ACCOUNT_API_KEY, ACCOUNT_MODEL, ACCOUNT_SESSION };

struct charge {
	const char *model;  /* a target's label */
	struct usage usage; /* its cost too */
	enum source usage_source, cost_source;
};

/* `span_id` is the request's span.model_request_start. */
bool charge_record(struct thread *thread, const struct charge *charge, const char *span_id,
		   struct error *err);
/* What an account has spent on the days from `first_day` on, counted from 1970. */
bool charge_total(struct db *db, int64_t project, enum account account, int64_t subject,
		  int64_t first_day, int64_t *nano_usd, struct error *err);
