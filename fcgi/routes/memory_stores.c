#include "base/emit.h"
#include "core/memory_store.h"
#include "fcgi/guide.h"

static const struct field list_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("include_archived", FIELD_BOOL) },
	{ 0 },
};

static bool handle_create(struct request *req, struct error *err)
{
	struct id id = id_generate("memstore");

	return memory_store_create(req->db, req->project, id.text, req->body, err) &&
	       memory_store_write(req->db, req->project, id.text, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &memory_store_listing, req->project, req->query, req->reply,
			  err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return memory_store_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	return memory_store_update(req->db, req->project, req->params[0], req->body, err) &&
	       handle_get(req, err);
}

static bool handle_archive(struct request *req, struct error *err)
{
	return memory_store_archive(req->db, req->project, req->params[0], err) &&
	       handle_get(req, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!memory_store_delete(req->db, req->project, req->params[0], err))
		return false;
	request_begin_deleted(req, "memory_store_deleted");
	emit_object_end(req->reply);
	return true;
}

#define STORE "/v1/memory_stores/{memory_store_id}"
#define CHANGE ACCESS_WRITE, .changes = "memory_store"

const struct route memory_store_routes[] = {
	{ "POST", "/v1/memory_stores", handle_create, CHANGE, .body = memory_store_create_fields,
	  .translate = guide_translate_metadata, .reply = "MemoryStore",
	  .summary = "Create a memory store" },
	{ "GET", "/v1/memory_stores", handle_list, ACCESS_READ, .query = list_query,
	  .reply = "[MemoryStore]", .summary = "List memory stores" },
	{ "GET", STORE, handle_get, ACCESS_READ, .reply = "MemoryStore",
	  .summary = "Get a memory store" },
	{ "POST", STORE, handle_update, CHANGE, .body = memory_store_update_fields,
	  .translate = guide_translate_metadata, .reply = "MemoryStore",
	  .summary = "Update a memory store" },
	{ "DELETE", STORE, handle_delete, CHANGE, .reply = "Deleted",
	  .summary = "Delete a memory store, with its memories and their versions" },
	{ "POST", STORE "/archive", handle_archive, CHANGE, .reply = "MemoryStore",
	  .summary = "Archive a memory store" },
	{ 0 },
};
