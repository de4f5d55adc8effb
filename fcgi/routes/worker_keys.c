#include "core/environment.h"
#include "core/worker_key.h"
#include "fcgi/guide.h"

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };

static bool handle_create(struct request *req, struct error *err)
{
	int64_t environment_pk;

	req->secret_member = "secret_key";
	return environment_find_active(req->db, req->project, req->params[0], &environment_pk,
				       err) &&
	       worker_key_create(req->db, environment_pk, req->body, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	int64_t environment_pk;

	return environment_find(req->db, req->project, req->params[0], &environment_pk, err) &&
	       page_write(req->db, &worker_key_listing, environment_pk, req->query, req->reply,
			  err);
}

static bool handle_revoke(struct request *req, struct error *err)
{
	int64_t environment_pk;

	return environment_find(req->db, req->project, req->params[0], &environment_pk, err) &&
	       worker_key_revoke(req->db, environment_pk, req->params[1], req->reply, err);
}

#define KEYS "/v1/environments/{environment_id}/worker-keys"

const struct route worker_key_routes[] = {
	{ "POST", KEYS, handle_create, ACCESS_WRITE, .body = worker_key_fields,
	  .translate = guide_translate_metadata, .reply = "WorkerKey", .changes = "worker_key",
	  .summary = "Create a worker key; only this reply holds its secret" },
	{ "GET", KEYS, handle_list, ACCESS_READ, .query = list_query, .reply = "[WorkerKey]",
	  .summary = "List the worker keys of an environment" },
	{ "POST", KEYS "/{key_id}/revoke", handle_revoke, ACCESS_WRITE, .reply = "WorkerKey",
	  .changes = "worker_key", .summary = "Revoke a worker key" },
	{ 0 },
};
