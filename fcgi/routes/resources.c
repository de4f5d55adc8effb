#include "base/emit.h"
#include "core/resource.h"
#include "fcgi/route.h"

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };

static const struct field update_fields[] = {
	{ MEMBER("authorization_token", FIELD_TEXT), .required = true },
	{ 0 },
};

static bool handle_add(struct request *req, struct error *err)
{
	struct id id;

	return thread_check_open(&req->thread, err) &&
	       resource_add_file(&req->thread, json_get_text(req->body, "file_id"),
				 json_get_text(req->body, "mount_path"), &id, err) &&
	       resource_publish(&req->thread, err) &&
	       resource_write(&req->thread, id.text, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &resource_listing, req->thread.session_pk, req->query,
			  req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return resource_write(&req->thread, req->params[1], req->reply, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	return handle_get(req, err) && fail_field(err, "authorization_token",
						  "is only for a repository, and this is a file.");
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!resource_delete(&req->thread, req->params[1], err))
		return false;
	emit_object(req->reply, NULL);
	emit_text(req->reply, "id", req->params[1]);
	emit_text(req->reply, "type", "session_resource_deleted");
	emit_text(req->reply, "session_resource_id", req->params[1]);
	emit_bool(req->reply, "deleted", true);
	emit_object_end(req->reply);
	return true;
}

#define RESOURCES "/v1/sessions/{session_id}/resources"

const struct route resource_routes[] = {
	{ "POST", RESOURCES, handle_add, ACCESS_WRITE, .in_session = true,
	  .body = resource_add_fields, .reply = "FileResource",
	  .summary = "Mount a file in a session" },
	{ "GET", RESOURCES, handle_list, ACCESS_READ, .in_session = true, .query = list_query,
	  .reply = "[Resource]", .summary = "List what a session has mounted" },
	{ "GET", RESOURCES "/{resource_id}", handle_get, ACCESS_READ, .in_session = true,
	  .reply = "Resource", .summary = "Get a resource" },
	{ "POST", RESOURCES "/{resource_id}", handle_update, ACCESS_WRITE, .in_session = true,
	  .body = update_fields, .reply = "Resource", .summary = "Replace a repository's token" },
	{ "DELETE", RESOURCES "/{resource_id}", handle_delete, ACCESS_WRITE, .in_session = true,
	  .reply = "Deleted", .summary = "Unmount a file" },
	{ 0 },
};
