/* cors.h - lets pages of the origins that the operator lists call the API, with a key. */
#pragma once

#include "base/error.h"

#define CORS_VARIABLE "MANAGED_AGENTS_CORS_ORIGINS"

/* Fills the @CORS_*@ places of nginx's configuration; with nothing if no origin is listed. */
bool cors_fill(GString *config, struct error *err);
