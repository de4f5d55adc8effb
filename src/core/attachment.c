#include "core/attachment.h"

#include <inttypes.h>
#include <string.h>

#include "base/emit.h"
#include "base/media.h"
#include "core/content.h"
#include "core/resource.h"

enum {
	MAX_SHOWN_TEXT_BYTES = 100000,
	/* In one transaction, since they are copied into the transcript under the write lock. */
	MAX_SHOWN_BYTES = 20 << 20,
};

/* A session's copy of an attached file. Without one, all is zero. */
struct copy {
	struct id resource_id;
	struct file file;
};

const char *attachment_id(json_object *block)
{
	return json_get_text(json_get(block, "source"), "file_id");
}

static char *path_of(const char *file_id, const struct file *file)
{
	return g_strconcat(RESOURCE_UPLOADS "/" RESOURCE_ATTACHMENTS, file_id, "/", file->name,
			   NULL);
}

static bool find_copy(const struct thread *thread, const char *file_id, struct copy *out,
		      struct error *err)
{
	static const char sql[] =
		"SELECT r.id, f.id FROM resource r CROSS JOIN file f ON f.pk = r.file_pk"
		" WHERE r.session_pk = ?1 AND r.path = '" RESOURCE_ATTACHMENTS
		"' || ?2 || '/' || f.name";
	auto_stmt sqlite3_stmt *stmt =
		query_start(thread->db, sql, ARGS(thread->session_pk, file_id), err);
	enum query_step step = query_step(stmt, err);

	*out = (struct copy){ 0 };
	if (step != QUERY_ROW)
		return step == QUERY_DONE;
	out->resource_id = id_from(column_text(stmt, 0));
	return file_load(thread->db, thread->project, column_text(stmt, 1), &out->file, err);
}

/* One that may be shown to the model has to be fetched from S3 first. */
static bool check_local(struct db *db, const struct file *file, struct error *err)
{
	auto_fd int fd = -1;
	struct blob blob;

	return file->size > MAX_SHOWN_BYTES || (blob_load(db, file->blob_pk, &blob, err) &&
						(!blob.remote_pk || blob_open(&blob, &fd, err)));
}

static bool mount(struct thread *thread, const char *file_id, struct error *err)
{
	struct file file;
	struct copy copy;

	if (++thread->attachments > RESOURCE_MAX_FILES)
		return fail_field(err, "file_id",
				  "is one more than the %d attachments that a request may have.",
				  RESOURCE_MAX_FILES);
	if (!file_load(thread->db, thread->project, file_id, &file, err) ||
	    !check_local(thread->db, &file, err) || !find_copy(thread, file_id, &copy, err))
		return false;
	if (copy.file.blob_pk == file.blob_pk)
		return true;

	g_autofree char *path = path_of(file_id, &file);

	/* An output keeps its id when it is written again. */
	return (!copy.file.pk || resource_delete(thread, copy.resource_id.text, err)) &&
	       resource_add_file(thread, file_id, path, NULL, err);
}

bool attachment_mount_all(struct thread *thread, json_object *content, struct error *err)
{
	bool has_any = false;

	json_each(block, content) {
		has_any |= attachment_id(block) != NULL;
		if (!attachment_id(block) || mount(thread, attachment_id(block), err))
			continue;
		error_nest_field(err, "content.%zu.source", block_index);
		return false;
	}
	return !has_any || resource_publish(thread, err);
}

static bool read_start(struct db *db, const struct file *file, size_t size, GString *out,
		       struct error *err)
{
	auto_fd int fd = -1;
	struct blob blob;

	return blob_load(db, file->blob_pk, &blob, err) && blob_open(&blob, &fd, err) &&
	       blob_read_range(fd, 0, MIN(size, (size_t)file->size), g_string_truncate(out, 0),
			       err);
}

/* Writes the block that shows the file, if there is one. Bytes that cannot be had are not shown. */
static void write_contents(struct thread *thread, const struct file *file, GString *out)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	size_t size = file->size;
	struct error ignored;

	if (thread->attached_bytes + size > MAX_SHOWN_BYTES ||
	    !read_start(thread->db, file, MEDIA_MAGIC_BYTES, bytes, &ignored))
		return;

	const char *media_type = media_type_of(bytes->str, bytes->len);

	if (size > (media_type ? media_max_bytes(media_type) : MAX_SHOWN_TEXT_BYTES) ||
	    !read_start(thread->db, file, size, bytes, &ignored))
		return;
	thread->attached_bytes += size;
	if (media_type)
		content_write_media(out, media_type, bytes->str, size);
	else if (g_utf8_validate_len(bytes->str, size, NULL) &&
		 !content_text_is_blank(bytes->str, size))
		content_write_text(out, bytes->str, size);
}

static bool write_attachment(struct thread *thread, json_object *block, GString *out,
			     struct error *err)
{
	g_autoptr(GString) note = g_string_new(NULL);
	struct copy copy;

	if (!find_copy(thread, attachment_id(block), &copy, err))
		return false;

	g_autofree char *path = path_of(attachment_id(block), &copy.file);

	if (copy.file.pk)
		g_string_printf(note, "Attached: %s (%s, %" PRId64 " bytes)", path,
				copy.file.mime_type, copy.file.size);
	else
		g_string_assign(note, "A file was attached here, and has been removed.");
	content_append_block(note, block); /* its title and context */
	content_write_text(out, note->str, note->len);
	if (copy.file.pk)
		write_contents(thread, &copy.file, out);
	return true;
}

bool attachment_write_blocks(struct thread *thread, json_object *content, GString *out,
			     struct error *err)
{
	json_each(block, content) {
		if (!attachment_id(block))
			emit_tree(out, NULL, block);
		else if (!write_attachment(thread, block, out, err))
			return false;
	}
	return true;
}
