#include "fcgi/route.h"

#include <string.h>

static const struct route *const tables[] = {
	agent_routes,	    session_routes,  event_routes,	about_routes,
	agent_check_routes, api_key_routes,  change_routes,	environment_routes,
	file_routes,	    log_routes,	     memory_routes,	memory_store_routes,
	metrics_routes,	    openapi_routes,  preset_routes,	provider_routes,
	resource_routes,    run_routes,	     runner_routes,	runtime_routes,
	search_routes,	    settings_routes, sign_in_routes,	skill_routes,
	snapshot_routes,    spending_routes, storage_routes,	template_routes,
	thread_routes,	    upkeep_routes,   worker_key_routes,
};

const struct route *route_at(size_t index)
{
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
		for (const struct route *route = tables[i]; route->path; route++) {
			if (!index--)
				return route;
		}
	}
	return NULL;
}

/* Copies the {segments} of `path` to `params`, unless that is NULL. */
static bool match(const char *pattern, const char *path, char **params)
{
	while (*pattern && *path) {
		if (*pattern != '{') {
			if (*pattern++ != *path++)
				return false;
			continue;
		}

		size_t length = strcspn(path, "/");

		if (params)
			*params++ = g_strndup(path, length);
		pattern = strchr(pattern, '}') + 1;
		path += length;
	}
	return !*pattern && !*path;
}

bool route_find(struct request *req, struct error *err)
{
	const char *method = request_variable(req, "METHOD") ?: "";
	const char *path = request_variable(req, "PATH") ?: "";
	bool path_exists = false;
	size_t index = 0;

	if (!strcmp(method, "HEAD"))
		method = "GET"; /* nginx drops the body */
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
		for (const struct route *route = tables[i]; route->path; route++, index++) {
			if (!match(route->path, path, NULL))
				continue;
			path_exists = true;
			if (strcmp(route->method, method) != 0)
				continue;
			match(route->path, path, req->params);
			req->route_index = index;
			req->route = route;
			return true;
		}
	}
	if (path_exists)
		return fail(err, ERR_BAD_METHOD, "%s does not take the method %s.", path, method);
	return fail(err, ERR_NOT_FOUND, "No route has the path %s.", path);
}
