#include "jobs/tools/uploads.h"

#include "core/resource.h"
#include "jobs/blobs.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/shelf.h"

struct upload {
	char *path;
	int64_t blob_pk;
};

static void clear_upload(void *upload)
{
	g_free(((struct upload *)upload)->path);
}

static bool list_uploads(int64_t session_pk, GArray *uploads, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	auto_stmt sqlite3_stmt *stmt =
		ledger_read(&ledger, err) ? resource_scan_files(ledger.db, session_pk, err) : NULL;
	enum query_step step;

	g_array_set_clear_func(uploads, clear_upload);
	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		struct upload upload = { g_strdup(column_text(stmt, RESOURCE_PATH)),
					 column_int(stmt, RESOURCE_BLOB_PK) };

		g_array_append_val(uploads, upload);
	}
	return step == QUERY_DONE;
}

bool uploads_stock(const struct workbench *workbench, struct error *err)
{
	g_autoptr(GArray) uploads = g_array_new(false, false, sizeof(struct upload));
	auto_shelf_draft struct shelf_draft draft = { 0 };

	shelf_draft_init(&draft, workbench->session_id.text, RESOURCE_UPLOADS,
			 workbench->resource_version);
	if (shelf_is_current(&draft))
		return true;
	if (!list_uploads(workbench->session_pk, uploads, err) || !shelf_begin(&draft, err))
		return false;
	for (unsigned i = 0; i < uploads->len; i++) {
		const struct upload *upload = &g_array_index(uploads, struct upload, i);
		auto_fd int fd = -1;

		if (!blobs_open(upload->blob_pk, workbench->wakeup, &fd, err) ||
		    !shelf_add_blob(&draft, upload->path, fd, err))
			return fail_within(err, "Cannot mount %s. ", upload->path);
	}
	return shelf_commit(&draft, err);
}
