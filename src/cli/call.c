#include "cli/call.h"

#include <string.h>

#include "cli/client.h"

static char *fill_in(const char *line, json_object *answer)
{
	g_auto(GStrv) parts = g_strsplit_set(line, "{}", -1);
	GString *out = g_string_new(NULL);

	for (unsigned i = 0; parts[i]; i++) {
		g_autofree char *value =
			i % 2 ? format_plain(view_value_at(answer, parts[i])) : NULL;

		g_string_append(out, value ?: parts[i]);
	}
	return g_string_free(out, false);
}

bool call_run(const struct call *call, char **operands, const char *body, struct error *err)
{
	g_autofree char *path = client_path(call->path, operands);
	auto_json json_object *answer = NULL;

	if (call->table ? !client_list(path, CLIENT_ALL, &answer, err)
			: !client_call(call->method ?: "GET", path, body, &answer, err))
		return false;
	if (call->table) {
		view_table(call->table, answer, call->when_empty);
	} else if (call->details) {
		view_details(call->details, answer);
	} else {
		g_autofree char *line = fill_in(call->done, answer);

		view_result(answer, "%s", line);
	}
	return true;
}
