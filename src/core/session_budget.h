/* session_budget.h - the official API's limit on what one session may cost in all. */
#pragma once

#include "core/thread.h"

extern const struct variant session_budget_variants[];

/* Writes `budget`. No budget is 0 cents. */
void session_budget_write(GString *out, int64_t cents);

/* For a session that is being created. `budget` has been validated. */
bool session_budget_attach(struct thread *primary, json_object *budget, struct error *err);
/* Raises it, or for NULL removes it, and lets a turn that it had paused go on. */
bool session_budget_change(struct thread *primary, json_object *budget, struct error *err);
