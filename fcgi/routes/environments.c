#include "base/emit.h"
#include "core/environment.h"
#include "fcgi/guide.h"

static const struct field list_query[] = {
	PAGE_FIELDS,
	{ MEMBER("include_archived", FIELD_BOOL) },
	{ 0 },
};

static bool handle_create(struct request *req, struct error *err)
{
	struct id id = id_generate("env");

	return environment_create(req->db, req->project, id.text, req->body, err) &&
	       environment_write(req->db, req->project, id.text, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &environment_listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return environment_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	return environment_update(req->db, req->project, req->params[0], req->body, err) &&
	       handle_get(req, err);
}

static bool handle_archive(struct request *req, struct error *err)
{
	return environment_archive(req->db, req->project, req->params[0], err) &&
	       handle_get(req, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!environment_delete(req->db, req->project, req->params[0], err))
		return false;
	request_begin_deleted(req, "environment_deleted");
	emit_text(req->reply, "environment_id", req->params[0]);
	emit_object_end(req->reply);
	return true;
}

#define CHANGE ACCESS_WRITE, .reply = "Environment", .changes = "environment"
#define UPDATE                                                                                     \
	handle_update, CHANGE, .body = environment_update_fields,                                  \
			       .translate = guide_translate_environment,                           \
			       .summary = "Update an environment"

const struct route environment_routes[] = {
	{ "POST", "/v1/environments", handle_create, CHANGE, .body = environment_create_fields,
	  .translate = guide_translate_environment, .summary = "Create an environment" },
	{ "GET", "/v1/environments", handle_list, ACCESS_READ, .query = list_query,
	  .reply = "[Environment]", .summary = "List environments" },
	{ "GET", "/v1/environments/{environment_id}", handle_get, ACCESS_READ,
	  .reply = "Environment", .summary = "Get an environment" },
	{ "POST", "/v1/environments/{environment_id}", UPDATE },
	{ "PUT", "/v1/environments/{environment_id}", UPDATE },
	{ "DELETE", "/v1/environments/{environment_id}", handle_delete, ACCESS_WRITE,
	  .reply = "Deleted", .changes = "environment",
	  .summary = "Delete an environment that no session refers to" },
	{ "POST", "/v1/environments/{environment_id}/archive", handle_archive, CHANGE,
	  .summary = "Archive an environment" },
	{ 0 },
};
