#include "core/agent.h"
#include "core/definition.h"
#include "fcgi/guide.h"

static const struct field list_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("include_archived", FIELD_BOOL) },
	{ 0 },
};

static const struct field get_query[] = {
	{ MEMBER("version", FIELD_INTEGER), .min = 1, .doc = "Defaults to the latest." },
	{ 0 },
};

static const struct field versions_query[] = { PAGE_FIELDS, { 0 } };

static bool handle_create(struct request *req, struct error *err)
{
	struct id id = id_generate("agent");

	return agent_create(req->db, req->project, id.text, req->body, err) &&
	       agent_write(req->db, req->project, id.text, 0, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &agent_listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return agent_write(req->db, req->project, req->params[0],
			   json_get_int(req->query, "version"), req->reply, err);
}

static bool load(const struct request *req, struct agent *out, struct error *err)
{
	return agent_load(req->db, req->project, req->params[0], 0, out, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	auto_agent struct agent agent = { 0 };

	return load(req, &agent, err) && agent_update(req->db, &agent, req->body, err) &&
	       handle_get(req, err);
}

static bool handle_archive(struct request *req, struct error *err)
{
	auto_agent struct agent agent = { 0 };

	return load(req, &agent, err) && agent_archive(req->db, &agent, err) &&
	       handle_get(req, err);
}

static bool handle_versions(struct request *req, struct error *err)
{
	auto_agent struct agent agent = { 0 };

	return load(req, &agent, err) &&
	       page_write(req->db, &agent_version_listing, agent.pk, req->query, req->reply, err);
}

#define UPDATE                                                                                     \
	handle_update, ACCESS_WRITE, .body = definition_update_fields,                             \
				     .translate = guide_translate_agent_update, .reply = "Agent",  \
				     .changes = "agent",                                           \
				     .summary = "Update an agent, making a new version"

const struct route agent_routes[] = {
	{ "POST", "/v1/agents", handle_create, ACCESS_WRITE, .body = definition_create_fields,
	  .translate = guide_translate_metadata, .reply = "Agent", .changes = "agent",
	  .summary = "Create an agent" },
	{ "GET", "/v1/agents", handle_list, ACCESS_READ, .query = list_query, .reply = "[Agent]",
	  .summary = "List agents" },
	{ "GET", "/v1/agents/{agent_id}", handle_get, ACCESS_READ, .query = get_query,
	  .reply = "Agent", .summary = "Get an agent" },
	{ "POST", "/v1/agents/{agent_id}", UPDATE },
	{ "PUT", "/v1/agents/{agent_id}", UPDATE },
	{ "POST", "/v1/agents/{agent_id}/archive", handle_archive, ACCESS_WRITE, .reply = "Agent",
	  .changes = "agent", .summary = "Archive an agent" },
	{ "GET", "/v1/agents/{agent_id}/versions", handle_versions, ACCESS_READ,
	  .query = versions_query, .reply = "[Agent]", .summary = "List an agent's versions" },
	{ 0 },
};
