#include "base/emit.h"
#include "core/provider.h"
#include "fcgi/route.h"

#define FIXED_FIELD(key)                                                                           \
	MEMBER(key, FIELD_ANY), .unsupported = "only the key can change, so add another provider"

static const struct field update_fields[] = {
	{ MEMBER("api_key", FIELD_TEXT), .required = true, .min = 1, .max = 8192,
	  .doc = "A key, or ${NAME}." },
	{ FIXED_FIELD("name") },
	{ FIXED_FIELD("vendor") },
	{ FIXED_FIELD("base_url") },
	{ FIXED_FIELD("api") },
	{ 0 },
};

static const struct field test_fields[] = {
	{ MEMBER("model", FIELD_TEXT), .min = 1, .max = 256, .doc = "A model to try." },
	{ 0 },
};

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };

static bool handle_create(struct request *req, struct error *err)
{
	const struct connection_spec *spec = req->input;

	return provider_create(req->db, spec, err) &&
	       provider_write(req->db, spec->name, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &provider_listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return provider_write(req->db, req->params[0], req->reply, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	return provider_rotate(req->db, req->params[0], json_get_text(req->body, "api_key"), err) &&
	       handle_get(req, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	if (!provider_remove(req->db, req->params[0], err))
		return false;
	request_begin_deleted(req, "provider_deleted");
	emit_object_end(req->reply);
	return true;
}

static bool ask_provider(struct request *req, const char *task, struct error *err)
{
	const char *model = json_get_text(req->body, "model");
	const struct vendor *vendor;
	int64_t pk;

	if (!provider_find(req->db, req->params[0], &pk, &vendor, err))
		return false;

	GString *errand = request_begin_errand(req, task);

	emit_int(errand, "project", req->project);
	emit_text(errand, "provider", req->params[0]);
	if (model)
		emit_text(errand, "model", model);
	emit_object_end(errand);
	return true;
}

static bool handle_models(struct request *req, struct error *err)
{
	return ask_provider(req, "list_models", err);
}

static bool handle_test(struct request *req, struct error *err)
{
	return ask_provider(req, "test_provider", err);
}

const struct route provider_routes[] = {
	{ "POST", "/v1/x/providers", handle_create, ACCESS_WRITE, .body = provider_create_fields,
	  .input_size = sizeof(struct connection_spec), .reply = "Provider", .changes = "provider",
	  .summary = "Add a provider" },
	{ "GET", "/v1/x/providers", handle_list, ACCESS_READ, .query = list_query,
	  .reply = "[Provider]", .summary = "List providers" },
	{ "GET", "/v1/x/providers/{provider_id}", handle_get, ACCESS_READ, .reply = "Provider",
	  .summary = "Get a provider" },
	{ "POST", "/v1/x/providers/{provider_id}", handle_update, ACCESS_WRITE,
	  .body = update_fields, .reply = "Provider", .changes = "provider",
	  .summary = "Replace a provider's key" },
	{ "DELETE", "/v1/x/providers/{provider_id}", handle_delete, ACCESS_WRITE,
	  .reply = "Deleted", .changes = "provider",
	  .summary = "Remove a provider and erase its key" },
	{ "GET", "/v1/x/providers/{provider_id}/models", handle_models, ACCESS_READ,
	  .reply = "ProviderModelList", .summary = "Ask a provider for its models" },
	{ "POST", "/v1/x/providers/{provider_id}/test", handle_test, ACCESS_READ,
	  .body = test_fields, .reply = "CheckReport", .summary = "Connect to a provider" },
	{ 0 },
};
