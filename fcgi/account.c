#include "fcgi/account.h"

#include "base/emit.h"
#include "base/log.h"
#include "core/stack.h"
#include "fcgi/route.h"

void account_for(const struct request *req, int64_t duration_us)
{
	const struct route *route = req->route;

	if (!route && req->status < 400) /* an admission, and the request itself is to come */
		return;

	bool is_routine = req->status < 400 && route->access != ACCESS_WRITE;
	enum log_level level = is_routine ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO;

	metrics_count_request(&stack.state->metrics, req->route_index, req->status, duration_us);
	if (!log_wants(level))
		return;

	g_autofree char *message =
		route ? g_strdup_printf("%s %s: %d", route->method, route->path, req->status)
		      : g_strdup_printf("No route: %d", req->status);
	struct log_line line = log_begin(level, message);

	emit_text(line.json, "request_id", req->id.text);
	if (route) {
		emit_text(line.json, "method", route->method);
		emit_text(line.json, "route", route->path);
	}
	if (req->thread.pk)
		emit_text(line.json, "session_id", req->thread.session_id.text);
	emit_int(line.json, "status", req->status);
	emit_thousandths(line.json, "duration_ms", duration_us);
	log_end(&line);
}
