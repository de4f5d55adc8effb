/* operation.h - a route as an OpenAPI operation. */
#pragma once

#include "fcgi/route.h"

/* Adds it to the path item being written. `spellings` is conf/openapi/spellings.yaml. */
void operation_write(GString *out, const struct route *route, const char *tag,
		     json_object *spellings);
