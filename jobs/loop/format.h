/* format.h - holding a model's final reply to the JSON Schema that its preset gives. */
#pragma once

#include "jobs/loop/bill.h"
#include "jobs/loop/step.h"

/* Whether the reply may stand. One that makes calls, or is cut off or refused, is not judged. */
bool format_check(const struct target *target, const struct reply *reply, struct error *problem);
/* Keeps the reply from clients, and has the model try again or ends the turn. */
bool format_reject(struct turn *turn, const struct reply *reply, const struct bill *bill,
		   const char *problem, struct error *err);
