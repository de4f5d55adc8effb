#include "base/emit.h"
#include "core/api_key.h"
#include "core/budget.h"
#include "fcgi/route.h"

struct key_input {
	const char *name;
};

static const struct field create_fields[] = {
	{ FIELD(key_input, name), .required = true, .min = 1, .max = 80,
	  .doc = "What the key is for." },
	{ 0 },
};

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };

static bool handle_create(struct request *req, struct error *err)
{
	const struct key_input *input = req->input;

	req->keys_changed = true;
	req->secret_member = "secret_key";
	return api_key_create(req->db, req->project, input->name, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &api_key_listing, req->project, req->query, req->reply, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!api_key_delete(req->db, req->project, req->params[0], err) ||
	    !budget_forget_key(req->db, req->params[0], err))
		return false;
	req->keys_changed = true;
	request_begin_deleted(req, "api_key_deleted");
	emit_object_end(req->reply);
	return true;
}

const struct route api_key_routes[] = {
	{ "POST", "/v1/api-keys", handle_create, ACCESS_WRITE, .body = create_fields,
	  .input_size = sizeof(struct key_input), .reply = "ApiKey", .changes = "api_key",
	  .summary = "Create an API key; from the first on, every request needs one" },
	{ "GET", "/v1/api-keys", handle_list, ACCESS_READ, .query = list_query, .reply = "[ApiKey]",
	  .summary = "List API keys" },
	{ "DELETE", "/v1/api-keys/{key_id}", handle_delete, ACCESS_WRITE, .reply = "Deleted",
	  .changes = "api_key", .summary = "Revoke an API key and end its streams" },
	{ 0 },
};
