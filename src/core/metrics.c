#include "core/metrics.h"

#include <glib.h>

const char *const sandbox_use_names[] = { "busy", "idle", "spare", "wanted" };

const double metrics_bucket_ms[] = { 0.25, 1,	2.5, 5,	   10,	 25,   50,
				     100,  250, 500, 1000, 2500, 5000, 10000 };

void metrics_count_request(struct metrics *metrics, size_t route_index, int http_status,
			   int64_t duration_us)
{
	enum outcome outcome = http_status < 400   ? OUTCOME_SERVED
			       : http_status < 500 ? OUTCOME_REFUSED
						   : OUTCOME_FAILED;
	size_t bucket = 0;

	while (bucket < G_N_ELEMENTS(metrics_bucket_ms) &&
	       (double)duration_us > metrics_bucket_ms[bucket] * 1000)
		bucket++;
	metrics->buckets[bucket]++;
	metrics->request_us += duration_us;
	metrics->requests[MIN(route_index, METRICS_MAX_ROUTES)][outcome]++;
}

struct request_totals metrics_add_requests(const struct metrics *metrics)
{
	struct request_totals totals = { 0 };

	for (size_t route = 0; route < G_N_ELEMENTS(metrics->requests); route++) {
		const _Atomic int64_t *counts = metrics->requests[route];
		int64_t errors = counts[OUTCOME_REFUSED] + counts[OUTCOME_FAILED];

		totals.requests += counts[OUTCOME_SERVED] + errors;
		totals.errors += errors;
	}
	return totals;
}
