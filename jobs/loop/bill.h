/* bill.h - what a model request has used and cost, and how well that is known. */
#pragma once

#include "core/charge.h"
#include "core/target.h"
#include "jobs/model/reply.h"

struct bill {
	struct usage reported; /* the provider's own counts, which are all that events show */
	bool has_usage;
	struct charge charge; /* without a model if the provider did not take the request */
};

/* `prompt_tokens` is our own guess. The bill borrows from `target`. */
struct bill bill_for(const struct target *target, const struct reply *reply, int64_t prompt_tokens);
/* For a request whose runner died. */
extern const struct bill bill_unknown;
