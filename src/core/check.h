/* check.h - the report of a test of some part of the settings. */
#pragma once

#include <glib.h>

struct check {
	const char *name, *status, *message; /* the status is ok, failed or skipped */
};

/* The last check gives the whole report its status. */
void check_write_report(GString *out, const char *area, const struct check *checks, size_t count);
