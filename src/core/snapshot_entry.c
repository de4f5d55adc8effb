#include "core/snapshot_entry.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/emit.h"

enum { READ_BYTES = 256 << 10 };

enum { PK, PATH, NAME, MODE, SIZE, MTIME, IS_UNREADABLE, TARGET, BORN, CONTENT_PK, SHA256 };

#define SELECT_ENTRY                                                                               \
	"SELECT pk, directory || name, name, mode, size, mtime, is_unreadable, target, born,"      \
	" content_pk, (SELECT sha256 FROM snapshot_content c WHERE c.pk = content_pk)"             \
	" FROM snapshot_entry INDEXED BY snapshot_entry_by_directory WHERE"

static void write_row(GString *out, sqlite3_stmt *row)
{
	mode_t mode = column_int(row, MODE);
	char octal[sizeof("0777")];

	g_snprintf(octal, sizeof(octal), "%04o", mode & ACCESSPERMS);
	emit_object(out, NULL);
	emit_text(out, "type", S_ISDIR(mode) ? "directory" : S_ISLNK(mode) ? "link" : "file");
	emit_text(out, "path", column_text(row, PATH));
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "mode", octal);
	emit_int(out, "size_bytes", column_int(row, SIZE));
	emit_text(out, "sha256", column_text(row, SHA256));
	emit_text(out, "target", column_text(row, TARGET));
	emit_bool(out, "unreadable", column_int(row, IS_UNREADABLE));
	emit_int(out, "since_generation", column_int(row, BORN));
	emit_time(out, "modified_at", column_int(row, MTIME));
	emit_object_end(out);
}

#define OF_SCOPE(column) "(SELECT s." column " FROM snapshot s WHERE s.pk = :scope)"

const struct listing snapshot_entry_listing = {
	LISTING_SQL(SELECT_ENTRY SNAPSHOT_ENTRY_IN(
			    OF_SCOPE("session_pk"),
			    OF_SCOPE("generation")) " AND directory = ifnull(:directory, '')",
		    "pk"),
	.oldest_first = true,
	.default_limit = PAGE_MAX_LIMIT,
	.write_row = write_row,
};

char *snapshot_spell(const char *bytes)
{
	GString *spelled = g_string_sized_new(strlen(bytes));

	for (const char *valid_end; *bytes; bytes++) {
		g_utf8_validate(bytes, -1, &valid_end);
		for (; bytes < valid_end; bytes++) {
			if (*bytes == '\\')
				g_string_append_c(spelled, '\\');
			g_string_append_c(spelled, *bytes);
		}
		if (!*bytes)
			break;
		g_string_append_printf(spelled, "\\x%02x", (unsigned char)*bytes);
	}
	return g_string_free(spelled, false);
}

char *snapshot_unspell(const char *spelled)
{
	char *bytes = g_strdup(spelled), *to = bytes;

	for (const char *at = spelled; *at; at++) {
		if (*at == '\\' && *++at == 'x') {
			*to++ = (char)(g_ascii_xdigit_value(at[1]) << 4 |
				       g_ascii_xdigit_value(at[2]));
			at += 2;
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
	return bytes;
}

bool snapshot_content_load(struct db *db, int64_t pk, struct snapshot_content *out,
			   struct error *err)
{
	static const char sql[] =
		"SELECT blob_pk, start, size, sha256, is_damaged FROM snapshot_content WHERE pk = ?1";

	*out = (struct snapshot_content){ 0 };
	if (!pk)
		return true;

	auto_stmt sqlite3_stmt *row = query_start(db, sql, ARGS(pk), err);

	if (!query_find(row, "stored file", "that a snapshot names", err))
		return false;
	*out = (struct snapshot_content){ pk, column_int(row, 0), column_int(row, 1),
					  column_int(row, 2), .is_damaged = column_int(row, 4) };
	g_strlcpy(out->sha256.hex, column_text(row, 3), sizeof(out->sha256.hex));
	return true;
}

bool snapshot_content_verify(const struct snapshot_content *content, int fd, GString *bytes)
{
	g_autoptr(GString) piece = g_string_new(NULL);
	struct sha256_ctx hash;
	struct error unread;

	sha256_init(&hash);
	for (int64_t at = 0; at < content->size; at += READ_BYTES) {
		if (!blob_read_range(fd, content->start + at, MIN(content->size - at, READ_BYTES),
				     g_string_truncate(piece, 0), &unread))
			return false;
		sha256_update(&hash, piece->len, (const uint8_t *)piece->str);
		if (bytes)
			g_string_append_len(bytes, piece->str, (gssize)piece->len);
	}
	return !strcmp(digest_take(&hash).hex, content->sha256.hex);
}

/* Steps to the entry, which has to be a readable one of that `type`. */
static sqlite3_stmt *find(struct db *db, const struct snapshot *snapshot, const char *path,
			  mode_t type, struct error *err)
{
	static const char sql[] = SELECT_ENTRY SNAPSHOT_ENTRY_IN(
		"?1",
		"?2") " AND directory = rtrim(?3, replace(?3, '/', '')) AND directory || name = ?3";
	auto_stmt sqlite3_stmt *row =
		query_start(db, sql, ARGS(snapshot->session_pk, snapshot->generation, path), err);
	enum query_step step = query_step(row, err);

	if (step == QUERY_FAILED)
		return NULL;
	if (step == QUERY_DONE)
		error_set(err, ERR_NOT_FOUND, NULL, "Snapshot %" PRId64 " has nothing at %s.",
			  snapshot->generation, path);
	else if ((column_int(row, MODE) & S_IFMT) != type)
		error_set(err, ERR_INVALID, NULL, "%s is not a %s.", path,
			  S_ISDIR(type) ? "directory" : "file");
	else if (column_int(row, IS_UNREADABLE))
		error_set(err, ERR_CONFLICT, "entry_unreadable",
			  "%s could not be read when the snapshot was taken.", path);
	else
		return g_steal_pointer(&row);
	return NULL;
}

bool snapshot_content_find(struct db *db, const struct snapshot *snapshot, const char *path,
			   struct snapshot_content *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, snapshot, path, S_IFREG, err);

	return row && snapshot_content_load(db, column_int(row, CONTENT_PK), out, err);
}

bool snapshot_check_directory(struct db *db, const struct snapshot *snapshot, const char *path,
			      struct error *err)
{
	auto_stmt sqlite3_stmt *row = find(db, snapshot, path, S_IFDIR, err);

	return row;
}
