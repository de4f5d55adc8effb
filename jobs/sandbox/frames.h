/* frames.h - writing what the tool server reads: see jobs/toolserver/protocol.h. */
#pragma once

#include "base/json.h"
#include "jobs/toolserver/protocol.h"

void frames_put(GString *out, enum frame_type type, size_t number, const char *bytes, size_t size);
/* `arguments` is an object. */
void frames_put_call(GString *out, enum frame_type type, size_t number, const char *name,
		     json_object *arguments);
