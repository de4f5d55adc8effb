#include "core/check.h"

#include <string.h>

#include "base/emit.h"

void check_write_report(GString *out, const char *area, const struct check *checks, size_t count)
{
	const char *status = checks[count - 1].status;

	emit_object(out, NULL);
	emit_text(out, "area", area);
	emit_bool(out, "ok", strcmp(status, "failed") != 0);
	emit_text(out, "status", status);
	emit_array(out, "checks");
	for (size_t i = 0; i < count; i++) {
		emit_object(out, NULL);
		emit_text(out, "name", checks[i].name);
		emit_text(out, "status", checks[i].status);
		emit_text(out, "message", checks[i].message);
		emit_object_end(out);
	}
	emit_array_end(out);
	emit_members(out, "{\"errors\":[],\"warnings\":[]}");
	emit_object_end(out);
}
