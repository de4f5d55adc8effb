#include "core/search.h"
#include "fcgi/route.h"

static bool handle_search(struct request *req, struct error *err)
{
	if (!json_get_text(req->query, "q"))
		return fail_rule(err, "q", "required", "is required.");
	return search_write(req->db, req->project, req->query, req->reply, err);
}

const struct route search_routes[] = {
	{ "GET", "/v1/x/search", handle_search, ACCESS_READ, .query = search_query,
	  .reply = "[SearchResult]", .summary = "Search the messages and titles of sessions" },
	{ 0 },
};
