/* report.h - tokens and cost, by request, day, agent, API key, model or session. */
#pragma once

#include "core/page.h"

extern const struct field report_query[], report_request_query[];

/* `query` has been validated by the tables above, and may be NULL. */
bool report_write(struct db *db, int64_t project, json_object *query, GString *out,
		  struct error *err);
bool report_write_requests(struct db *db, int64_t project, json_object *query, GString *out,
			   struct error *err);
