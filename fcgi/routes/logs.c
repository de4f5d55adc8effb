#include <string.h>

#include "base/emit.h"
#include "base/log.h"
#include "base/log_file.h"
#include "base/timestamp.h"
#include "core/stack.h"
#include "fcgi/route.h"

/* A process takes the time before it writes, so lines can be this far out of order. */
enum { DEFAULT_LIMIT = 200, MAX_DISORDER_MS = 2000 };

static const struct field list_query[] = {
	{ MEMBER("limit", FIELD_INTEGER), .min = 1, .max = PAGE_MAX_LIMIT,
	  .doc = "How many of the latest lines. Defaults to 200." },
	{ MEMBER("level", FIELD_TEXT), .choices = log_level_names, .doc = "The lowest to show." },
	{ MEMBER("q", FIELD_TEXT), .max = 256, .doc = "Text that a line holds, in any case." },
	{ MEMBER("since", FIELD_TEXT), .doc = "The time of the oldest line to show." },
	{ 0 },
};

/* Every line opens with its level and time, so most need no parsing. */
#define LEVEL_MARK "{\"level\":\""
#define TIME_MARK "\",\"time\":\""

struct search {
	enum log_level least;
	const char *text;
	struct timestamp since, stop_at;
	unsigned limit;
	GString *line;	  /* the one that is being looked at */
	GPtrArray *found; /* the newest first, and one beyond the limit */
};

static bool has_level(const char *line, enum log_level least)
{
	for (const char *const *name = &log_level_names[least]; *name; name++) {
		if (g_str_has_prefix(line + strlen(LEVEL_MARK), *name))
			return true;
	}
	return false;
}

static bool on_line(const char *bytes, size_t size, void *context)
{
	struct search *search = context;
	const char *line =
		g_string_append_len(g_string_truncate(search->line, 0), bytes, (gssize)size)->str;
	const char *time = strstr(line, TIME_MARK);
	json_object *entry;
	struct error torn;

	if (!time || !g_str_has_prefix(line, LEVEL_MARK))
		return true;
	if (strcmp(time + strlen(TIME_MARK), search->since.text) < 0)
		return strcmp(time + strlen(TIME_MARK), search->stop_at.text) > 0;
	if (!has_level(line, search->least) || !strcasestr(line, search->text) ||
	    !json_parse(line, size, &entry, &torn))
		return true;
	json_object_object_add(entry, "line", json_object_new_string(line));
	g_ptr_array_add(search->found, entry);
	return search->found->len <= search->limit;
}

static void write_page(GString *out, const struct search *search)
{
	unsigned count = MIN(search->found->len, search->limit);
	json_object **entries = (json_object **)search->found->pdata;

	emit_object(out, NULL);
	emit_array(out, "data");
	for (unsigned i = count; i--;)
		emit_tree(out, NULL, entries[i]);
	emit_array_end(out);
	emit_bool(out, "has_more", search->found->len > count);
	emit_text(out, "first_id", count ? json_get_text(entries[count - 1], "time") : NULL);
	emit_text(out, "last_id", count ? json_get_text(entries[0], "time") : NULL);
	emit_null(out, "next_page");
	emit_null(out, "prev_page");
	emit_object_end(out);
}

static void free_entry(void *entry)
{
	json_object_put(entry);
}

static bool handle_list(struct request *req, struct error *err)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(free_entry);
	g_autoptr(GString) line = g_string_new(NULL);
	const char *since = json_get_text(req->query, "since");
	struct search search = { .text = json_get_text(req->query, "q") ?: "",
				 .limit = json_get_int(req->query, "limit") ?: DEFAULT_LIMIT,
				 .line = line,
				 .found = found };
	int64_t since_ms = 0;

	if (since && !timestamp_parse(since, &since_ms))
		return fail_field(err, "since", "must be an RFC 3339 time.");
	search.since = timestamp_format(since_ms);
	search.stop_at = timestamp_format(MAX(since_ms - MAX_DISORDER_MS, 0));
	log_level_parse(json_get_text(req->query, "level") ?: "debug", &search.least);
	log_file_read_backwards(stack.workspace.paths.log, on_line, &search);
	write_page(req->reply, &search);
	return true;
}

const struct route log_routes[] = {
	{ "GET", "/v1/x/logs", handle_list, ACCESS_READ, .query = list_query, .reply = "[LogLine]",
	  .summary = "List the latest lines of the server's log" },
	{ 0 },
};
