/* approval.h - how `chat` answers the calls that wait. */
#pragma once

#include "base/json.h"

/* A turn_answerer. It asks at the terminal, and denies if there is none. */
bool approval_ask(json_object *calls, GString *events, struct error *err);
