#include "jobs/model/wire.h"

const char *wire_opaque(const struct wire *wire, json_object *part)
{
	json_object *opaque = json_get(part, "opaque");

	return json_text_is(opaque, "wire", wire->name) ? json_get_text(opaque, "json") : NULL;
}
