#include "base/emit.h"
#include "core/budget.h"
#include "core/price.h"
#include "core/project_event.h"
#include "core/report.h"
#include "fcgi/route.h"

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };
static const struct field price_query[] = { PAGE_FIELDS,
					    { MEMBER("provider", FIELD_TEXT) },
					    { 0 } };

static bool handle_price_list(struct request *req, struct error *err)
{
	return page_write(req->db, &price_listing, req->project, req->query, req->reply, err);
}

static bool handle_price_set(struct request *req, struct error *err)
{
	return price_set(req->db, req->body, req->reply, err);
}

static bool handle_price_delete(struct request *req, struct error *err)
{
	if (!price_delete(req->db, req->params[0], err))
		return false;
	request_begin_deleted(req, "price_deleted");
	emit_object_end(req->reply);
	return true;
}

static bool handle_usage(struct request *req, struct error *err)
{
	return report_write(req->db, req->project, req->query, req->reply, err);
}

static bool handle_usage_requests(struct request *req, struct error *err)
{
	return report_write_requests(req->db, req->project, req->query, req->reply, err);
}

static bool handle_budget_create(struct request *req, struct error *err)
{
	struct id id = id_generate("budget");

	return budget_create(req->db, req->project, id.text, req->body, err) &&
	       budget_write(req->db, req->project, id.text, req->reply, err);
}

static bool handle_budget_list(struct request *req, struct error *err)
{
	return page_write(req->db, &budget_listing, req->project, req->query, req->reply, err);
}

static bool handle_budget_get(struct request *req, struct error *err)
{
	return budget_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool handle_budget_update(struct request *req, struct error *err)
{
	return budget_update(req->db, req->project, req->params[0], req->body, err) &&
	       handle_budget_get(req, err);
}

static bool handle_budget_delete(struct request *req, struct error *err)
{
	if (!budget_delete(req->db, req->project, req->params[0], err))
		return false;
	request_begin_deleted(req, "budget_deleted");
	emit_object_end(req->reply);
	return true;
}

static bool handle_event_list(struct request *req, struct error *err)
{
	return page_write(req->db, &project_event_listing, req->project, req->query, req->reply,
			  err);
}

const struct route spending_routes[] = {
	{ "GET", "/v1/x/prices", handle_price_list, ACCESS_READ, .query = price_query,
	  .reply = "[Price]", .summary = "List prices" },
	{ "POST", "/v1/x/prices", handle_price_set, ACCESS_WRITE, .body = price_fields,
	  .reply = "Price", .changes = "price",
	  .summary = "Set a model's price, over any built-in one" },
	{ "DELETE", "/v1/x/prices/{price_id}", handle_price_delete, ACCESS_WRITE,
	  .reply = "Deleted", .changes = "price", .summary = "Remove a price that was set" },
	{ "GET", "/v1/x/usage", handle_usage, ACCESS_READ, .query = report_query,
	  .reply = "[UsageTotal]",
	  .summary = "Add up tokens and cost by day, agent, API key, model or session" },
	{ "GET", "/v1/x/usage/requests", handle_usage_requests, ACCESS_READ,
	  .query = report_request_query, .reply = "[UsageRequest]",
	  .summary = "List model requests with their tokens and cost" },
	{ "POST", "/v1/x/budgets", handle_budget_create, ACCESS_WRITE, .body = budget_create_fields,
	  .reply = "Budget", .changes = "budget", .summary = "Create a daily or monthly budget" },
	{ "GET", "/v1/x/budgets", handle_budget_list, ACCESS_READ, .query = list_query,
	  .reply = "[Budget]", .summary = "List budgets" },
	{ "GET", "/v1/x/budgets/{budget_id}", handle_budget_get, ACCESS_READ, .reply = "Budget",
	  .summary = "Get a budget" },
	{ "POST", "/v1/x/budgets/{budget_id}", handle_budget_update, ACCESS_WRITE,
	  .body = budget_update_fields, .reply = "Budget", .changes = "budget",
	  .summary = "Update a budget" },
	{ "DELETE", "/v1/x/budgets/{budget_id}", handle_budget_delete, ACCESS_WRITE,
	  .reply = "Deleted", .changes = "budget", .summary = "Delete a budget" },
	{ "GET", "/v1/x/events", handle_event_list, ACCESS_READ, .query = list_query,
	  .reply = "[ProjectEvent]", .summary = "List the project's events" },
	{ 0 },
};
