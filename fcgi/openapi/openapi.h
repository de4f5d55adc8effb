/*
 * openapi.h - the API, as an OpenAPI 3.1 document.
 *
 * Operations and their input come from the route table, and replies from conf/openapi. It is
 * written afresh each time, so that a server whose document nobody asks for pays nothing.
 */
#pragma once

#include "base/json.h"

/* Fails only if a file of conf/openapi is not YAML. */
bool openapi_write(GString *out, struct error *err);
