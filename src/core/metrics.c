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
