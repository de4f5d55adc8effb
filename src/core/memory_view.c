#include "core/memory_view.h"

#include <string.h>

#include "base/emit.h"
#include "core/memory_version.h"

#define CURSOR_PREFIX "page_p"

enum { ID, PATH, VERSION_ID, SHA256, SIZE, CREATED_AT, UPDATED_AT, CONTENT };

#define SELECT_MEMORY                                                                              \
	"SELECT m.id, m.path, v.id, v.sha256, v.size, m.created_at, v.created_at,"                 \
	" iif(?1, v.content, NULL) FROM memory m JOIN memory_version v ON v.pk = m.version_pk"

static void write_row(GString *out, const struct memory_store *store, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "memory");
	emit_text(out, "memory_store_id", store->id.text);
	emit_text(out, "memory_version_id", column_text(row, VERSION_ID));
	emit_text(out, "path", column_text(row, PATH));
	memory_version_emit_content(out, row, CONTENT);
	emit_text(out, "content_sha256", column_text(row, SHA256));
	emit_int(out, "content_size_bytes", column_int(row, SIZE));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "updated_at", column_int(row, UPDATED_AT));
	emit_object_end(out);
}

bool memory_view_write(struct db *db, const struct memory_store *store, int64_t pk,
		       bool with_content, GString *out, struct error *err)
{
	static const char sql[] = SELECT_MEMORY " WHERE m.pk = ?2";
	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(with_content, pk), err);

	if (!query_find(row, "memory", "of this request", err))
		return false;
	write_row(out, store, row);
	return true;
}

/* A cursor is the first path of its page, in the base64 that suits a URL. */
static char *encode_cursor(const char *path)
{
	g_autofree char *text = g_base64_encode((const unsigned char *)path, strlen(path));

	g_strdelimit(g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_'), "=", '.');
	return g_strconcat(CURSOR_PREFIX, text, NULL);
}

static bool decode_cursor(const char *cursor, GString *path, struct error *err)
{
	const char *rest =
		g_str_has_prefix(cursor, CURSOR_PREFIX) ? cursor + strlen(CURSOR_PREFIX) : "";
	g_autofree char *text = g_strdup(rest);
	size_t size;

	g_strdelimit(g_strdelimit(g_strdelimit(text, "-", '+'), "_", '/'), ".", '=');

	g_autofree unsigned char *bytes = g_base64_decode(text, &size);

	if (!size || *bytes != '/')
		return fail_field(err, "page", "is not a cursor that this list gave out.");
	g_string_append_len(path, (const char *)bytes, (gssize)size);
	return true;
}

/* Turns a directory's path into the first that follows all within it. */
static void skip_directory(GString *path)
{
	path->str[path->len - 1] = '/' + 1;
}

static void write_directory(GString *out, const char *path)
{
	emit_object(out, NULL);
	emit_text(out, "type", "memory_prefix");
	emit_text(out, "path", path);
	emit_object_end(out);
}

bool memory_view_write_page(struct db *db, const struct memory_store *store,
			    const struct memory_page *page, GString *out, struct error *err)
{
	static const char sql[] = SELECT_MEMORY
		" WHERE m.store_pk = ?2 AND m.path >= max(?3, ?4) AND m.path < ?5 ORDER BY m.path";
	g_autoptr(GString) from = g_string_new(NULL);
	g_autoptr(GString) end = g_string_new(page->prefix);
	auto_stmt sqlite3_stmt *stmt = NULL;
	enum query_step step;

	if (page->cursor && !decode_cursor(page->cursor, from, err))
		return false;
	skip_directory(end);
	emit_object(out, NULL);
	emit_array(out, "data");
	for (int64_t count = 0;; count++) {
		stmt = stmt
			       ?: query_start(db, sql,
					      ARGS(page->with_content, store->pk, page->prefix,
						   from->str, end->str),
					      err);
		step = query_step(stmt, err);
		if (step != QUERY_ROW || count == page->limit)
			break;

		const char *path = column_text(stmt, PATH);
		const char *slash = page->folds ? strchr(path + end->len, '/') : NULL;

		if (!slash) {
			write_row(out, store, stmt);
			continue;
		}
		g_string_append_len(g_string_truncate(from, 0), path, slash + 1 - path);
		query_release(&stmt);
		write_directory(out, from->str);
		skip_directory(from);
	}

	g_autofree char *next = step == QUERY_ROW ? encode_cursor(column_text(stmt, PATH)) : NULL;

	emit_array_end(out);
	emit_bool(out, "has_more", next);
	emit_text(out, "next_page", next);
	emit_members(out, "{\"first_id\":null,\"last_id\":null,\"prev_page\":null}");
	emit_object_end(out);
	return step != QUERY_FAILED;
}
