#include "fcgi/intake/skill_zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>

enum {
	PIECE_BYTES = 64 << 10,
	/* libarchive loads the whole directory for the first entry, at several times its size. */
	MAX_DIRECTORY_BYTES = 16 << 20,
	/* More would keep uploads waiting for seconds, so it is only stored. */
	MAX_DEFLATED_BYTES = 8 << 20,
};

static void drop_archive(struct archive **zip)
{
	archive_free(*zip);
}
#define auto_archive __attribute__((cleanup(drop_archive)))

/* libarchive converts names to and from the locale's encoding. */
static void use_utf8_names(void)
{
	(void)setlocale(LC_CTYPE, "C.UTF-8");
}

struct source {
	int fd;
	int64_t offset, size, position;
	int64_t budget_bytes; /* that may still be read */
	char piece[PIECE_BYTES];
};

static la_ssize_t on_read(struct archive *zip, void *context, const void **out)
{
	struct source *source = context;
	int64_t size = CLAMP(source->size - source->position, 0, PIECE_BYTES);
	ssize_t count = pread(source->fd, source->piece, size, source->offset + source->position);

	if (count < 0 || (source->budget_bytes -= count) < 0)
		return ARCHIVE_FATAL;
	source->position += count;
	*out = source->piece;
	return count;
}

static la_int64_t on_seek(struct archive *zip, void *context, la_int64_t offset, int whence)
{
	struct source *source = context;
	int64_t base = whence == SEEK_END   ? source->size
		       : whence == SEEK_CUR ? source->position
					    : 0;

	if (offset < -base || offset > source->size - base)
		return ARCHIVE_FATAL;
	return source->position = base + offset;
}

static bool fail_to_read(struct archive *zip, const struct source *source, struct error *err)
{
	if (source->budget_bytes < 0)
		return skill_check_size(INT64_MAX, 0, err);
	return fail(err, ERR_INVALID, "The zip cannot be read: %s.",
		    archive_error_string(zip) ?: "it is damaged");
}

typedef bool entry_visitor(struct archive *zip, struct archive_entry *entry, void *context,
			   struct error *err);

/* Visits the files that are not litter. */
static bool walk(struct source *source, entry_visitor *visit, void *context, struct error *err)
{
	auto_archive struct archive *zip = archive_read_new();
	struct archive_entry *entry;
	int status;

	source->position = 0;
	source->budget_bytes = MAX_DIRECTORY_BYTES;
	archive_read_support_format_zip_seekable(zip);
	archive_read_set_read_callback(zip, on_read);
	archive_read_set_seek_callback(zip, on_seek);
	archive_read_set_callback_data(zip, source);
	if (archive_read_open1(zip) != ARCHIVE_OK)
		return fail_to_read(zip, source, err);
	while ((status = archive_read_next_header(zip, &entry)) == ARCHIVE_OK) {
		const char *path = archive_entry_pathname(entry) ?: "";
		mode_t type = archive_entry_filetype(entry);

		source->budget_bytes = INT64_MAX;
		if (type == AE_IFDIR || skill_path_is_litter(path))
			continue;
		if (type != AE_IFREG)
			return fail(err, ERR_INVALID, SKILL_NOT_A_FILE, path);
		if (!visit(zip, entry, context, err))
			return false;
	}
	return status == ARCHIVE_EOF || fail_to_read(zip, source, err);
}

struct tally {
	int64_t file_count, size_bytes;
};

static bool count_entry(struct archive *zip, struct archive_entry *entry, void *context,
			struct error *err)
{
	struct tally *tally = context;

	tally->size_bytes += CLAMP(archive_entry_size(entry), 0, SKILL_MAX_BYTES + 1);
	return skill_check_size(++tally->file_count, tally->size_bytes, err);
}

static bool unpack_entry(struct archive *zip, struct archive_entry *entry, void *package,
			 struct error *err)
{
	const char *path = archive_entry_pathname(entry) ?: "";
	char piece[PIECE_BYTES];
	la_ssize_t count;

	if (!skill_package_begin_file(package, path, archive_entry_perm(entry) & S_IXUSR, err))
		return false;
	while ((count = archive_read_data(zip, piece, sizeof(piece))) > 0) {
		if (!skill_package_write(package, piece, count, err))
			return false;
	}
	return !count || fail(err, ERR_INVALID, "%s cannot be unpacked: %s.", path,
			      archive_error_string(zip) ?: "the zip is damaged");
}

bool skill_zip_read(const struct form_part *part, struct skill_package *package, struct error *err)
{
	struct source source = { part->fd, part->offset, .size = part->size };

	use_utf8_names();
	return walk(&source, count_entry, &(struct tally){ 0 }, err) &&
	       walk(&source, unpack_entry, package, err);
}

static bool fail_to_write(struct archive *zip, struct error *err)
{
	return fail(err, archive_errno(zip) == ENOSPC ? ERR_DISK_FULL : ERR_INTERNAL,
		    "Cannot make a zip: %s.", archive_error_string(zip));
}

static bool write_header(struct archive *zip, const struct skill_version *version,
			 const struct skill_file *file)
{
	g_autofree char *path = g_build_filename(version->name, file->path, NULL);
	struct archive_entry *entry = archive_entry_new();

	archive_entry_set_pathname(entry, path);
	archive_entry_set_mode(entry, AE_IFREG | (file->is_executable ? 0755 : 0644));
	archive_entry_set_size(entry, file->size_bytes);
	archive_entry_set_mtime(entry, version->created_at_ms / 1000, 0);

	int status = archive_write_header(zip, entry);

	archive_entry_free(entry);
	return status == ARCHIVE_OK;
}

static bool write_bytes(struct archive *zip, const struct skill_file *file, int blob_fd,
			struct error *err)
{
	g_autoptr(GString) piece = g_string_new(NULL);

	for (int64_t at = 0; at < file->size_bytes; at += PIECE_BYTES) {
		if (!blob_read_range(blob_fd, file->offset + at,
				     MIN(file->size_bytes - at, PIECE_BYTES),
				     g_string_truncate(piece, 0), err))
			return false;
		if (archive_write_data(zip, piece->str, piece->len) < 0)
			return fail_to_write(zip, err);
	}
	return true;
}

bool skill_zip_write(const struct skill_version *version, const GArray *files, int blob_fd,
		     int zip_fd, struct error *err)
{
	auto_archive struct archive *zip = archive_write_new();

	use_utf8_names();
	archive_write_set_format_zip(zip);
	archive_write_set_options(zip, version->size_bytes > MAX_DEFLATED_BYTES
					       ? "compression=store"
					       : "compression-level=1");
	archive_write_set_bytes_in_last_block(zip, 1);
	if (archive_write_open_fd(zip, zip_fd) != ARCHIVE_OK)
		return fail_to_write(zip, err);
	for (unsigned i = 0; i < files->len; i++) {
		const struct skill_file *file = &g_array_index(files, struct skill_file, i);

		if (!write_header(zip, version, file))
			return fail_to_write(zip, err);
		if (!write_bytes(zip, file, blob_fd, err))
			return false;
	}
	return archive_write_close(zip) == ARCHIVE_OK || fail_to_write(zip, err);
}
