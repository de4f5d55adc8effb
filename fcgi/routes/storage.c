#include "core/storage.h"

#include "base/emit.h"
#include "fcgi/route.h"

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };

static bool handle_create(struct request *req, struct error *err)
{
	return storage_create(req->db, req->body, err) &&
	       storage_write(req->db, json_get_text(req->body, "name"), req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &storage_listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return storage_write(req->db, req->params[0], req->reply, err);
}

static bool handle_rotate(struct request *req, struct error *err)
{
	return storage_rotate(req->db, req->params[0], req->body, err) && handle_get(req, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!storage_remove(req->db, req->params[0], err))
		return false;
	request_begin_deleted(req, "storage_connection_deleted");
	emit_object_end(req->reply);
	return true;
}

static bool handle_test(struct request *req, struct error *err)
{
	GString *errand = request_begin_errand(req, "test_storage");

	emit_text(errand, "connection", req->params[0]);
	emit_object_end(errand);
	return true;
}

#define PATH "/v1/x/storage-connections"

const struct route storage_routes[] = {
	{ "POST", PATH, handle_create, ACCESS_WRITE, .body = storage_create_fields,
	  .reply = "StorageConnection", .changes = "storage_connection",
	  .summary = "Add a connection to an S3 bucket" },
	{ "GET", PATH, handle_list, ACCESS_READ, .query = list_query,
	  .reply = "[StorageConnection]", .summary = "List storage connections" },
	{ "GET", PATH "/{connection_id}", handle_get, ACCESS_READ, .reply = "StorageConnection",
	  .summary = "Get a storage connection" },
	{ "POST", PATH "/{connection_id}", handle_rotate, ACCESS_WRITE,
	  .body = storage_rotate_fields, .reply = "StorageConnection",
	  .changes = "storage_connection", .summary = "Replace a storage connection's key" },
	{ "DELETE", PATH "/{connection_id}", handle_delete, ACCESS_WRITE, .reply = "Deleted",
	  .changes = "storage_connection",
	  .summary = "Remove a storage connection that holds nothing" },
	{ "POST", PATH "/{connection_id}/test", handle_test, ACCESS_READ, .reply = "CheckReport",
	  .summary = "Write, read and delete an object" },
	{ 0 },
};
