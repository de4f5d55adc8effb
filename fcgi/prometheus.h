/* prometheus.h - the server's metrics, in Prometheus's text format. */
#pragma once

#include "store/query.h"

#define PROMETHEUS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Labels hold only names of our own, so nothing is escaped and no series is unbounded. */
bool prometheus_write(struct db *db, GString *out, struct error *err);
