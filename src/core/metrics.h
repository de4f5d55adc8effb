/*
 * metrics.h - the figures that the server's processes keep together, in shared memory.
 *
 * Counters count from the start of the server, whichever processes it has replaced since.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum sandbox_use { SANDBOX_BUSY, SANDBOX_IDLE, SANDBOX_SPARE, SANDBOX_WANTED, SANDBOX_USE_COUNT };
extern const char *const sandbox_use_names[];

struct runner_gauges {
	_Atomic int64_t turns;	    /* that hold a slot */
	_Atomic int64_t turn_limit; /* in force; 0 while it drains */
	_Atomic int64_t sandboxes[SANDBOX_USE_COUNT];
};

enum { METRICS_MAX_ROUTES = 512, METRICS_BUCKET_COUNT = 15 };
enum outcome { OUTCOME_SERVED, OUTCOME_REFUSED, OUTCOME_FAILED, OUTCOME_COUNT };

/* The upper bounds of all but the last bucket, which has none. */
extern const double metrics_bucket_ms[METRICS_BUCKET_COUNT - 1];

struct metrics {
	_Atomic int64_t open_streams;
	_Atomic int64_t replaced_processes;
	_Atomic int64_t request_us;
	_Atomic int64_t buckets[METRICS_BUCKET_COUNT]; /* each request is in one */
	/* By the route's index, and last those that matched none. */
	_Atomic int64_t requests[METRICS_MAX_ROUTES + 1][OUTCOME_COUNT];
};

void metrics_count_request(struct metrics *metrics, size_t route_index, int http_status,
			   int64_t duration_us);

struct request_totals {
	int64_t requests, errors;
};

struct request_totals metrics_add_requests(const struct metrics *metrics);
