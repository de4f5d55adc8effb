#include "base/emit.h"
#include "core/preset.h"
#include "fcgi/route.h"

static const struct field list_query[] = {
	PAGE_FIELDS,
	{ MEMBER("include_archived", FIELD_BOOL) },
	{ 0 },
};

static const struct field models_query[] = {
	PAGE_FIELDS,
	{ MEMBER("lifecycle", FIELD_ARRAY),
	  ITEMS(.types = FIELD_TEXT, CHOICES("active", "deprecated", "retired")) },
	{ 0 },
};

static bool write_new(struct request *req, struct error *err)
{
	return preset_write(req->db, req->project, json_get_text(req->body, "name"), req->reply,
			    err);
}

static bool handle_create(struct request *req, struct error *err)
{
	bool exists;

	if (json_get(req->body, "verify") && !json_get_bool(req->body, "verify"))
		return preset_create(req->db, req->project, req->body, NULL, err) &&
		       write_new(req, err);
	if (!preset_check(req->db, req->project, req->body, &exists, err))
		return false;
	if (exists)
		return write_new(req, err);

	GString *errand = request_begin_errand(req, "approve_preset");

	emit_int(errand, "project", req->project);
	emit_tree(errand, "body", req->body);
	emit_object_end(errand);
	return true;
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &preset_listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return preset_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool handle_duplicate(struct request *req, struct error *err)
{
	return preset_duplicate(req->db, req->project, req->params[0], req->body, err) &&
	       write_new(req, err);
}

static bool handle_archive(struct request *req, struct error *err)
{
	return preset_archive(req->db, req->project, req->params[0], err) && handle_get(req, err);
}

static bool handle_list_models(struct request *req, struct error *err)
{
	return page_write(req->db, &preset_model_listing, req->project, req->query, req->reply,
			  err);
}

static bool handle_get_model(struct request *req, struct error *err)
{
	return preset_write_model(req->db, req->project, req->params[0], req->reply, err);
}

const struct route preset_routes[] = {
	{ "POST", "/v1/x/model-presets", handle_create, ACCESS_WRITE, .body = preset_create_fields,
	  .reply = "Preset", .changes = "model_preset",
	  .summary = "Approve a provider's model under a name" },
	{ "GET", "/v1/x/model-presets", handle_list, ACCESS_READ, .query = list_query,
	  .reply = "[Preset]", .summary = "List presets" },
	{ "GET", "/v1/x/model-presets/{name}", handle_get, ACCESS_READ, .reply = "Preset",
	  .summary = "Get a preset" },
	{ "POST", "/v1/x/model-presets/{name}/duplicate", handle_duplicate, ACCESS_WRITE,
	  .body = preset_duplicate_fields, .reply = "Preset", .changes = "model_preset",
	  .summary = "Copy a preset, with other settings" },
	{ "POST", "/v1/x/model-presets/{name}/archive", handle_archive, ACCESS_WRITE,
	  .reply = "Preset", .changes = "model_preset",
	  .summary = "Keep a preset from being chosen again" },
	{ "GET", "/v1/models", handle_list_models, ACCESS_READ, .query = models_query,
	  .reply = "[Model]", .summary = "List the presets and `default`, as models" },
	{ "GET", "/v1/models/{model_id}", handle_get_model, ACCESS_READ, .reply = "Model",
	  .summary = "Get a model" },
	{ 0 },
};
