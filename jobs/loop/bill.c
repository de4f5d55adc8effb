#include "jobs/loop/bill.h"

#include "jobs/loop/history.h"

const struct bill bill_unknown = { .reported.unpriced = 1, .charge.model = "unknown" };

static bool is_chargeable(const struct reply *reply)
{
	if (reply->was_refused)
		return reply->has_usage || reply->parts->len;
	return reply->status || reply->was_cancelled;
}

struct bill bill_for(const struct target *target, const struct reply *reply, int64_t prompt_tokens)
{
	struct bill bill = { reply->usage, .has_usage = reply->has_usage };
	struct charge *charge = &bill.charge;
	struct usage *usage = &charge->usage;

	if (!is_chargeable(reply))
		return bill;
	*charge = (struct charge){ target->label, reply->usage, .usage_source = SOURCE_REPORTED };
	/* A stream that is cut is still paid for, and its final counts never come. */
	if (!usage_prompt_tokens(usage) || !(reply->complete || reply->finish)) {
		charge->usage_source = SOURCE_ESTIMATED;
		if (!usage_prompt_tokens(usage))
			usage->input_tokens = prompt_tokens;
		usage->output_tokens =
			MAX(usage->output_tokens, (int64_t)reply_size(reply) / BYTES_PER_TOKEN);
	}
	if (reply->has_cost && target->connection.vendor->reports_cost) {
		charge->cost_source = SOURCE_REPORTED;
		usage->nano_usd = reply->nano_usd;
	} else if (target->price.is_known) {
		charge->cost_source = SOURCE_ESTIMATED;
		usage->nano_usd = price_nano_usd(&target->price, usage);
	}
	bill.reported.nano_usd = usage->nano_usd;
	bill.reported.unpriced = charge->cost_source == SOURCE_UNAVAILABLE;
	return bill;
}
