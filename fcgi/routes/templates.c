#include "core/template.h"
#include "fcgi/route.h"

static bool handle_list(struct request *req, struct error *err)
{
	return template_write_builtins(req->reply, err);
}

const struct route template_routes[] = {
	{ "GET", "/v1/x/templates", handle_list, ACCESS_READ, .reply = "[Template]",
	  .summary = "List the built-in agent templates" },
	{ 0 },
};
