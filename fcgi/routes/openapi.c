#include "fcgi/openapi/openapi.h"

#include "fcgi/route.h"

static bool handle_get(struct request *req, struct error *err)
{
	return openapi_write(req->reply, err);
}

const struct route openapi_routes[] = {
	{ "GET", "/v1/x/openapi.json", handle_get, ACCESS_READ, .reply = "OpenApiDocument",
	  .summary = "Describe this API" },
	{ 0 },
};
