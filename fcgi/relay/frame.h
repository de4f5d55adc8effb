/* frame.h - SSE frames for what is never stored. Emit the members between the two calls. */
#pragma once

#include "base/emit.h"

static inline void frame_begin(GString *out, const char *type)
{
	g_string_append(out, "event: ");
	g_string_append(out, type);
	g_string_append(out, "\ndata: ");
	emit_object(out, NULL);
	emit_text(out, "type", type);
}

static inline void frame_end(GString *out)
{
	emit_object_end(out);
	g_string_append(out, "\n\n");
}
