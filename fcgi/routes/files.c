#include "base/clock.h"
#include "base/emit.h"
#include "core/file.h"
#include "fcgi/download.h"
#include "fcgi/route.h"

struct upload_input {
	int64_t expires_in_seconds;
};

static const struct field upload_fields[] = {
	{ FIELD(upload_input, expires_in_seconds), .min = 3600, .max = 90 * 86400,
	  .doc = "Without it, the file is kept until it is deleted." },
	{ 0 },
};

static const struct field list_query[] = {
	PAGE_FIELDS,
	{ MEMBER("scope_id", FIELD_TEXT),
	  .doc = "A session, whose outputs are listed in place of uploads." },
	{ MEMBER("ids", FIELD_ARRAY), .max = 100, .doc = "Only these, as far as they exist." },
	{ 0 },
};

static void free_writer(void *writer)
{
	blob_writer_clear(writer);
	g_free(writer);
}

static bool prepare_upload(struct request *req, struct error *err)
{
	const struct form_part *part = req->parts->pdata[0];

	if (req->parts->len > 1)
		return fail_field(err, "file", "is given twice. Upload one at a time.");
	if (part->size > FILE_MAX_BYTES)
		return fail(err, ERR_TOO_LARGE, "A file may be at most %d MiB.", FILE_MAX_MIB);

	struct blob_writer *writer = g_new0(struct blob_writer, 1);

	req->prepared = g_ptr_array_new_with_free_func(free_writer);
	g_ptr_array_add(req->prepared, writer);
	return blob_writer_open(writer, err) &&
	       blob_write_range(writer, part->fd, part->offset, part->size, err) &&
	       blob_writer_finish(writer, err);
}

static bool handle_upload(struct request *req, struct error *err)
{
	const struct form_part *part = req->parts->pdata[0];
	struct blob_writer *writer = req->prepared->pdata[0];
	int64_t life_ms = ((const struct upload_input *)req->input)->expires_in_seconds * 1000;
	struct file file = { .expires_at_ms = life_ms ? clock_wall_ms() + life_ms : 0 };

	if (!blob_insert(req->db, writer, err))
		return false;
	file.blob_pk = writer->blob.pk;
	file_describe(&file, part->filename, part->media_type);
	return file_create(req->db, req->project, &file, err) &&
	       file_write_json(req->db, req->project, file.id.text, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	const struct listing *listing =
		json_has(req->query, "scope_id") ? &file_output_listing : &file_listing;

	if (json_has(req->query, "ids")) {
		if (json_has(req->query, "page") || json_has(req->query, "limit"))
			return fail_field(err, "ids", "cannot go with page or limit.");
		listing = &file_by_id_listing;
	}
	return page_write(req->db, listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return file_write_json(req->db, req->project, req->params[0], req->reply, err);
}

static bool handle_download(struct request *req, struct error *err)
{
	struct file file;

	return file_load(req->db, req->project, req->params[0], &file, err) &&
	       download_blob(req, file.blob_pk, file.name, file.mime_type, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	struct file file;

	if (!file_load(req->db, req->project, req->params[0], &file, err) ||
	    !file_delete(req->db, &file, err))
		return false;
	request_begin_deleted(req, "file_deleted");
	emit_object_end(req->reply);
	return true;
}

const struct route file_routes[] = {
	{ "POST", "/v1/files", handle_upload, ACCESS_WRITE, .parts = "file", .body = upload_fields,
	  .input_size = sizeof(struct upload_input), .prepare = prepare_upload, .reply = "File",
	  .changes = "file", .summary = "Upload a file" },
	{ "GET", "/v1/files", handle_list, ACCESS_READ, .query = list_query, .reply = "[File]",
	  .summary = "List uploads, or a session's outputs" },
	{ "GET", "/v1/files/{file_id}", handle_get, ACCESS_READ, .reply = "File",
	  .summary = "Describe a file" },
	{ "GET", "/v1/files/{file_id}/content", handle_download, ACCESS_READ, .reply = "Bytes",
	  .summary = "Download a file, or a Range of it" },
	{ "DELETE", "/v1/files/{file_id}", handle_delete, ACCESS_WRITE, .reply = "Deleted",
	  .changes = "file", .summary = "Delete a file" },
	{ 0 },
};
