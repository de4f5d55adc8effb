/* record.h - writing down how a model request went, as events and in the transcript. */
#pragma once

#include "jobs/ledger.h"
#include "jobs/loop/bill.h"
#include "jobs/loop/history.h"
#include "jobs/loop/live.h"
#include "jobs/loop/verdict.h"

/* Opens the span of a request. The caller saves the run. */
bool record_request(struct ledger *ledger, const char *model, struct error *err);
/* `live` has the ids that the reply's events were announced under. */
bool record_reply(struct ledger *ledger, const struct reply *reply, const struct history *history,
		  const struct live *live, GArray *verdicts, struct error *err);
/* Closes the span, and charges for the request. */
bool record_end(struct ledger *ledger, const struct bill *bill, bool is_error, struct error *err);

/* Appends session.error. */
bool record_error(struct thread *thread, const char *type, const char *message, bool retrying,
		  struct error *err);
