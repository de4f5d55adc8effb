#include "cli/client.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/exit_status.h"
#include "cli/progress.h"
#include "cli/terminal.h"

enum { PAGE_ITEMS = 1000 };

/* Progress over any number of requests. */
struct meter {
	struct progress progress;
	int64_t earlier_bytes;
};

/* nginx decodes a path and resolves its dots, so what could lead to another route is escaped twice.
 */
static void append_segment(GString *path, const char *part)
{
	g_autoptr(GString) escaped =
		g_string_append_uri_escaped(g_string_new(NULL), part, NULL, false);

	g_string_replace(escaped, "%2F", "%252F", 0);
	if (!strcmp(part, ".") || !strcmp(part, ".."))
		g_string_replace(escaped, ".", "%252E", 0);
	g_string_append(path, escaped->str);
}

char *client_path(const char *pattern, char *const *parts)
{
	GString *path = g_string_new(NULL);

	for (const char *gap; (gap = strstr(pattern, "{}")); pattern = gap + 2) {
		g_string_append_len(path, pattern, gap - pattern);
		append_segment(path, *parts++);
	}
	return g_string_free(g_string_append(path, pattern), false);
}

void client_add_query(GString *path, const char *name, const char *value)
{
	if (!value)
		return;
	g_string_append_printf(path, "%c%s=", strchr(path->str, '?') ? '&' : '?', name);
	g_string_append_uri_escaped(path, value, NULL, false);
}

static bool finish(struct transfer *transfer, struct meter *meter, struct error *err)
{
	bool ok = true;

	while (ok && !transfer->is_over) {
		progress_update(&meter->progress, meter->earlier_bytes + transfer->done_bytes,
				meter->earlier_bytes ? 0 : transfer->total_bytes);
		ok = transfer_advance(transfer, err);
	}
	meter->earlier_bytes += transfer->done_bytes;
	return ok;
}

static bool read_answer(struct transfer *transfer, struct meter *meter, json_object **out,
			struct error *err)
{
	if (!finish(transfer, meter, err))
		return false;
	if (!out)
		return true;
	/* Not json_parse(), whose limits are for requests: a page may hold many of those. */
	*out = json_parse_stored(transfer->received->str);
	return *out || fail_unreachable(err, "What answered is not a managed-agents server.");
}

static bool call(const char *method, const char *path, const char *body, struct meter *meter,
		 json_object **out, struct error *err)
{
	auto_transfer struct transfer *transfer = NULL;

	return transfer_start(method, path, body, &transfer, err) &&
	       read_answer(transfer, meter, out, err);
}

bool client_call(const char *method, const char *path, const char *body, json_object **out,
		 struct error *err)
{
	struct meter meter = { .progress = progress_begin() };
	bool ok = call(method, path, body, &meter, out, err);

	progress_hide(&meter.progress);
	return ok;
}

bool client_check_upload(const char *file, struct error *err)
{
	struct stat status;

	if (stat(file, &status) || access(file, R_OK))
		return fail(err, ERR_INVALID, "%s cannot be read: %s.", file, g_strerror(errno));
	return !S_ISDIR(status.st_mode) ||
	       fail(err, ERR_INVALID, "%s is a folder, and a file is needed.", file);
}

bool client_upload(const char *path, const struct form_item *form, json_object **out,
		   struct error *err)
{
	auto_transfer struct transfer *transfer = NULL;
	struct meter meter = { .progress = progress_begin() };

	for (const struct form_item *item = form; item->name; item++) {
		if (item->path && !client_check_upload(item->path, err))
			return false;
	}

	bool ok = transfer_start_form(path, form, &transfer, err) &&
		  read_answer(transfer, &meter, out, err);

	progress_hide(&meter.progress);
	return ok;
}

bool client_read_pages(const char *path, size_t limit, client_page_reader *read, void *context,
		       struct error *err)
{
	struct meter meter = { .progress = progress_begin() };
	bool has_page_size = strstr(path, "?limit=") || strstr(path, "&limit=");
	g_autofree char *cursor = NULL;

	do {
		g_autoptr(GString) page_path = g_string_new(path);
		g_autofree char *size = g_strdup_printf("%zu", MIN(limit, (size_t)PAGE_ITEMS));
		auto_json json_object *page = NULL;

		client_add_query(page_path, "limit", has_page_size ? NULL : size);
		client_add_query(page_path, "page", cursor);
		if (!call("GET", page_path->str, NULL, &meter, &page, err)) {
			progress_hide(&meter.progress);
			return false;
		}
		/* The reader may print there. */
		if (terminal_is_screen(stdout))
			progress_hide(&meter.progress);
		read(context, json_get(page, "data"));
		limit -= MIN(limit, json_count(json_get(page, "data")));
		g_free(cursor);
		cursor = g_strdup(json_get_text(page, "next_page"));
	} while (cursor && limit);
	progress_hide(&meter.progress);
	return true;
}

static void add_items(void *all, json_object *items)
{
	json_each(item, items)
		json_object_array_add(all, json_object_get(item));
}

bool client_list(const char *path, size_t limit, json_object **out, struct error *err)
{
	auto_json json_object *all = json_object_new_array();

	if (!client_read_pages(path, limit, add_items, all, err))
		return false;
	*out = g_steal_pointer(&all);
	return true;
}
