/* ask.h - the step in which a turn makes a request of the model. */
#pragma once

#include "jobs/loop/step.h"

/* If the history has grown too long, this request is spent on summarising it instead. */
bool ask_model(struct turn *turn, struct error *err);

/* The most tokens that a request of this turn may have. */
int64_t ask_window_tokens(const struct turn *turn);
/* About how many the next one has. */
int64_t ask_request_tokens(const struct turn *turn);
