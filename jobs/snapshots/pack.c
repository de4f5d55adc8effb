#include "jobs/snapshots/pack.h"

#include <sys/eventfd.h>
#include <sys/stat.h>

#include "base/log.h"
#include "jobs/blobs.h"
#include "jobs/ledger.h"

bool pack_insert(struct db *db, struct blob_writer *writer, int64_t session_pk, struct error *err)
{
	static const char sql[] = "INSERT INTO snapshot_pack (pk, size, session_pk) VALUES (?1, ?2,"
				  " (SELECT pk FROM session WHERE pk = ?3 AND deleted_at IS NULL))";

	return blob_insert(db, writer, err) &&
	       query_run(db, sql, ARGS(writer->blob.pk, writer->blob.size, session_pk), err);
}

void pack_reader_clear(struct pack_reader *reader)
{
	if (reader->blob_pk)
		drop_fd(&reader->fd);
	reader->blob_pk = 0;
}

static bool locate(int64_t content_pk, struct snapshot_content *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) && snapshot_content_load(ledger.db, content_pk, out, err);
}

static bool open_blob(struct pack_reader *reader, int64_t blob_pk, struct error *err)
{
	if (reader->blob_pk == blob_pk)
		return true;
	pack_reader_clear(reader);
	if (!blobs_open(blob_pk, reader->wakeup, &reader->fd, err))
		return false;
	reader->blob_pk = blob_pk;
	return true;
}

bool pack_seek(struct pack_reader *reader, int64_t content_pk, struct snapshot_content *out,
	       struct error *err)
{
	/* It may be moved to another pack between the two steps. */
	for (int64_t missing_pk = 0; locate(content_pk, out, err); missing_pk = out->blob_pk) {
		if (!out->blob_pk || open_blob(reader, out->blob_pk, err))
			return true;
		if (err->kind != ERR_NOT_FOUND || out->blob_pk == missing_pk)
			break;
	}
	return false;
}

/* Without their stamps, the files that had this content are read again. */
static bool mark(int64_t content_pk, bool is_damaged, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_write_alone(&ledger, err) &&
	       query_run(ledger.db, "UPDATE snapshot_content SET is_damaged = ?2 WHERE pk = ?1",
			 ARGS(content_pk, is_damaged), err) &&
	       query_run(ledger.db, "UPDATE snapshot_entry SET stamp = 0 WHERE content_pk = ?1",
			 ARGS(content_pk), err) &&
	       ledger_commit(&ledger, err);
}

bool pack_check(struct pack_reader *reader, int64_t content_pk, bool *is_sound, struct error *err)
{
	struct snapshot_content content = { 0 };
	bool is_there = pack_seek(reader, content_pk, &content, err);

	if (!is_there && err->kind != ERR_NOT_FOUND)
		return false;
	*is_sound =
		is_there && (!content_pk || snapshot_content_verify(&content, reader->fd, NULL));
	return content.is_damaged == !*is_sound || mark(content_pk, !*is_sound, err);
}

/* The condition is that of the index. */
static const char first_wasteful[] =
	"SELECT pk FROM snapshot_pack INDEXED BY snapshot_pack_wasteful"
	" WHERE live_size > 0 AND live_size < iif(session_pk IS NULL, size, size / 2)"
	" AND NOT is_set_aside";

static bool has_wasteful(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, first_wasteful, NULL, out, err);
}

/* The contents of the first wasteful pack, if there is one. */
static bool list_survivors(GArray *contents, struct error *err)
{
	static const char sql[] = "SELECT pk, start, size FROM snapshot_content WHERE blob_pk = ?1";
	auto_ledger struct ledger ledger = { 0 };
	enum query_step step;
	int64_t pk;

	if (!ledger_read(&ledger, err) || !query_integer(ledger.db, first_wasteful, NULL, &pk, err))
		return false;

	auto_stmt sqlite3_stmt *row = query_start(ledger.db, sql, ARGS(pk), err);

	while ((step = query_step(row, err)) == QUERY_ROW) {
		struct snapshot_content content = { column_int(row, 0), pk, column_int(row, 1),
						    .size = column_int(row, 2) };

		g_array_append_val(contents, content);
	}
	return step == QUERY_DONE;
}

/* Zeroes stand in for what has been cut off. */
static bool copy_survivors(GArray *contents, int fd, struct blob_writer *writer, struct error *err)
{
	struct snapshot_content *first = (void *)contents->data;
	struct stat file;

	if (fstat(fd, &file))
		return fail_errno(err, "Cannot read a pack");
	for (struct snapshot_content *content = first; content < first + contents->len; content++) {
		int64_t from = content->start;

		content->start = writer->blob.size;
		content->is_damaged = from + content->size > file.st_size;

		g_autofree char *zeroes = content->is_damaged ? g_malloc0(content->size) : NULL;

		if (zeroes ? !blob_write(writer, zeroes, content->size, err)
			   : !blob_write_range(writer, fd, from, content->size, err))
			return false;
	}
	return true;
}

static bool adopt(const GArray *contents, struct blob_writer *writer, struct error *err)
{
	static const char move[] =
		"UPDATE snapshot_content SET blob_pk = ?3, start = ?4, is_damaged = is_damaged OR ?5"
		" WHERE pk = ?1 AND blob_pk = ?2";
	const struct snapshot_content *first = (void *)contents->data;
	auto_ledger struct ledger ledger = { 0 };
	int64_t session_pk;

	if (!ledger_write_alone(&ledger, err) ||
	    !query_integer(ledger.db, "SELECT session_pk FROM snapshot_pack WHERE pk = ?1",
			   ARGS(first->blob_pk), &session_pk, err) ||
	    !pack_insert(ledger.db, writer, session_pk, err))
		return false;
	for (const struct snapshot_content *at = first; at < first + contents->len; at++) {
		if (!query_run(
			    ledger.db, move,
			    ARGS(at->pk, at->blob_pk, writer->blob.pk, at->start, at->is_damaged),
			    err))
			return false;
	}
	return ledger_commit(&ledger, err);
}

/* It may yet be put back, so it stays as it is, and holds up no other. */
static bool set_aside(int64_t pk, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	log_warn("A pack of snapshots is missing, and is not rewritten. %s", err->message);
	return ledger_write_alone(&ledger, err) &&
	       query_run(ledger.db, "UPDATE snapshot_pack SET is_set_aside = TRUE WHERE pk = ?1",
			 ARGS(pk), err) &&
	       ledger_commit(&ledger, err);
}

static bool rewrite(GArray *contents, struct error *err)
{
	int64_t pk = g_array_index(contents, struct snapshot_content, 0).blob_pk;
	auto_fd int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	struct wakeup wakeup = { .fd = bell, .deadline_ms = INT64_MAX };
	auto_pack_reader struct pack_reader reader = { .wakeup = &wakeup };
	auto_blob_writer struct blob_writer writer = { 0 };

	if (!open_blob(&reader, pk, err))
		return err->kind == ERR_NOT_FOUND && set_aside(pk, err);
	return blob_writer_open(&writer, err) &&
	       copy_survivors(contents, reader.fd, &writer, err) &&
	       blob_writer_finish(&writer, err) && adopt(contents, &writer, err);
}

static bool repack(struct error *err)
{
	for (;;) {
		g_autoptr(GArray) contents =
			g_array_new(false, false, sizeof(struct snapshot_content));

		if (!list_survivors(contents, err))
			return false;
		if (!contents->len)
			return true;
		if (!rewrite(contents, err))
			return false;
	}
}

const struct chore pack_chore = { "repack snapshots", has_wasteful, repack };
