#include "core/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "core/blob_cache.h"
#include "core/stack.h"

enum { COPY_BYTES = 256 << 10 };

static const char remote_code[] = "blob_is_remote";

struct digest digest_take(struct sha256_ctx *hash)
{
	uint8_t bytes[SHA256_DIGEST_SIZE];
	struct digest digest = { 0 };

	sha256_digest(hash, sizeof(bytes), bytes);
	base16_encode_update(digest.hex, sizeof(bytes), bytes);
	return digest;
}

char *blob_path(const char *name)
{
	return g_build_filename(stack.workspace.blobs, name, NULL);
}

static bool fail_to_store(struct error *err)
{
	if (errno == ENOSPC || errno == EDQUOT)
		return fail_code(err, ERR_DISK_FULL, "disk_full", "The server's disk is full.");
	return fail_errno(err, "Cannot store a blob");
}

bool blob_writer_open(struct blob_writer *writer, struct error *err)
{
	struct id name = id_generate("blob");
	g_autofree char *path = blob_path(name.text);
	int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);

	if (fd < 0)
		return fail_to_store(err);
	*writer = (struct blob_writer){ .blob.name = name, .fd = fd };
	sha256_init(&writer->hash);
	/* For nginx and sandboxes. The state directory keeps everyone else out. */
	return !fchmod(fd, S_IRUSR | S_IRGRP | S_IROTH) || fail_to_store(err);
}

bool blob_write(struct blob_writer *writer, const void *bytes, size_t size, struct error *err)
{
	sha256_update(&writer->hash, size, bytes);
	for (size_t at = 0; at < size;) {
		ssize_t written = write(writer->fd, (const char *)bytes + at, size - at);

		if (written < 0)
			return fail_to_store(err);
		at += written;
	}
	writer->blob.size += (int64_t)size;
	return true;
}

bool blob_read_range(int fd, int64_t offset, size_t size, GString *out, struct error *err)
{
	size_t before = out->len;
	ssize_t count =
		pread(fd, g_string_set_size(out, before + size)->str + before, size, offset);

	if (count == (ssize_t)size)
		return true;
	g_string_truncate(out, before);
	return count < 0 ? fail_errno(err, "Cannot read stored bytes")
			 : fail(err, ERR_INTERNAL, "Stored bytes have been cut short.");
}

bool blob_write_range(struct blob_writer *writer, int fd, int64_t offset, int64_t size,
		      struct error *err)
{
	g_autoptr(GString) piece = g_string_new(NULL);

	for (int64_t at = 0; at < size; at += COPY_BYTES) {
		if (!blob_read_range(fd, offset + at, MIN(size - at, COPY_BYTES),
				     g_string_truncate(piece, 0), err) ||
		    !blob_write(writer, piece->str, piece->len, err))
			return false;
	}
	return true;
}

bool blob_writers_finish(struct blob_writer *writers, size_t count, struct error *err)
{
	/* Once all are on their way, one commit of the file system's journal covers them. */
	for (size_t i = 0; i < count; i++)
		sync_file_range(writers[i].fd, 0, 0, SYNC_FILE_RANGE_WRITE);
	for (struct blob_writer *writer = writers; writer < writers + count; writer++) {
		writer->blob.sha256 = digest_take(&writer->hash);
		if (fsync(writer->fd))
			return fail_to_store(err);
		drop_fd(&writer->fd);
	}
	return !count || file_sync_directory(stack.workspace.blobs, err);
}

bool blob_writer_finish(struct blob_writer *writer, struct error *err)
{
	return blob_writers_finish(writer, 1, err);
}

bool blob_insert(struct db *db, struct blob_writer *writer, struct error *err)
{
	static const char sql[] = "INSERT INTO blob (name, size, sha256) VALUES (?1, ?2, ?3)";
	struct blob *blob = &writer->blob;

	if (!query_run(db, sql, ARGS(blob->name.text, blob->size, blob->sha256.hex), err))
		return false;
	blob->pk = db_inserted_pk(db);
	return true;
}

void blob_writer_clear(struct blob_writer *writer)
{
	if (!*writer->blob.name.text)
		return;

	g_autofree char *path = blob_path(writer->blob.name.text);

	drop_fd(&writer->fd);
	if (!writer->blob.pk)
		unlink(path);
	*writer = (struct blob_writer){ 0 };
}

bool blob_load(struct db *db, int64_t pk, struct blob *out, struct error *err)
{
	static const char sql[] =
		"SELECT name, size, sha256, iif(place IN ('both', 'remote'), connection_pk, 0)"
		" FROM blob WHERE pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(pk), err);

	if (!query_find(stmt, "blob", "that was asked for", err))
		return false;
	*out = (struct blob){ pk, id_from(column_text(stmt, 0)), .size = column_int(stmt, 1),
			      .remote_pk = column_int(stmt, 3) };
	g_strlcpy(out->sha256.hex, column_text(stmt, 2), sizeof(out->sha256.hex));
	return true;
}

static bool fail_as_remote(const struct blob *blob, struct error *err)
{
	error_set(err, ERR_UNAVAILABLE, remote_code, "The bytes of %s are only in S3.",
		  blob->name.text);
	g_snprintf(err->field, sizeof(err->field), "%" PRId64, blob->pk);
	return false;
}

int64_t blob_to_fetch(const struct error *err)
{
	/* Callers may have put the path of some input in front. */
	const char *dot = strrchr(err->field, '.');

	return err->code == remote_code ? g_ascii_strtoll(dot ? dot + 1 : err->field, NULL, 10) : 0;
}

bool blob_open(const struct blob *blob, int *out, struct error *err)
{
	g_autofree char *path = blob_path(blob->name.text);
	auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 && errno != ENOENT)
		return fail_errno(err, "Cannot open %s", blob->name.text);
	if (blob->remote_pk && (fd < 0 || !blob_cache_use(fd)))
		return fail_as_remote(blob, err);
	if (fd < 0)
		return fail(err, ERR_NOT_FOUND, "The bytes of %s are not on the server's disk.",
			    blob->name.text);
	*out = g_steal_fd(&fd);
	return true;
}
