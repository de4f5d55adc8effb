#include "cli/call.h"

#include "cli/client.h"
#include "cli/exit_status.h"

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

char *call_path(const struct call *call, char **operands)
{
	g_autofree char *base = client_path(call->path, operands);
	GString *path = g_string_new(base);

	for (const struct filter *filter = call->filters; filter && filter->name; filter++)
		client_add_query(path, filter->name, *filter->value);
	return g_string_free(path, false);
}

bool call_run(const struct call *call, char **operands, const char *body, struct error *err)
{
	g_autofree char *path = call_path(call, operands);
	auto_json json_object *answer = NULL;
	int limit = call->limit ? *call->limit : 0;

	if (limit < 0)
		return fail_usage(err, "--limit must not be negative.");
	if (call->table && !call->is_unpaged
		    ? !client_list(path, limit ? (size_t)limit : CLIENT_ALL, &answer, err)
		    : !client_call(call->method ?: "GET", path, body, &answer, err))
		return false;
	if (call->table) {
		view_table(call->table, call->is_unpaged ? json_get(answer, "data") : answer,
			   call->when_empty);
	} else if (call->details) {
		view_details(call->details, answer);
	} else {
		g_autofree char *line = fill_in(call->done, answer);

		view_result(answer, "%s", line);
	}
	return true;
}

bool call_run_test(const char *pattern, char **operands, const char *body, struct error *err)
{
	static const struct column columns[] = {
		{ "Check", .path = "name" },
		{ "Status", .path = "status", .is_status = true },
		{ "Message", .path = "message" },
		{ 0 },
	};
	g_autofree char *path = client_path(pattern, operands);
	auto_json json_object *report = NULL;

	if (!client_call("POST", path, body, &report, err))
		return false;
	view_table(columns, json_get(report, "checks"), "Nothing was checked.");
	return json_get_bool(report, "ok") || fail_quietly(err);
}
