/* catalogue.h - the models that a provider says it has, in one form for all providers. */
#pragma once

#include "base/json.h"
#include "core/connection.h"
#include "jobs/wakeup.h"

/*
 * Blocks for half a minute at most. The caller owns *out, an array of {id, name, context_window,
 * max_output_tokens, price}, in which the last three may be null. A price has the rates of
 * core/price.h. Sets *status to that of the last response, or to 0. Failures are ERR_UPSTREAM.
 */
bool catalogue_fetch(const struct connection *connection, struct wakeup *wakeup, json_object **out,
		     long *status, struct error *err);
/* Borrows from `models`. NULL if it is not listed. */
json_object *catalogue_find(json_object *models, const char *id);
