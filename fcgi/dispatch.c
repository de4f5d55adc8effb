#include "fcgi/dispatch.h"

#include "base/emit.h"
#include "core/blob.h"
#include "core/change.h"
#include "fcgi/auth.h"
#include "fcgi/form.h"
#include "fcgi/query_string.h"
#include "fcgi/replay.h"
#include "fcgi/response.h"
#include "fcgi/route.h"

/* Where nginx asks whether to take an upload in. */
#define ADMISSION_PATH "/.admit"

/* Authorises first, so that strangers learn nothing, not even which routes exist. */
static bool admit(struct request *req, struct error *err)
{
	bool found = route_find(req, err);

	return auth_admit(req, found && req->route->access == ACCESS_PUBLIC, err) && found;
}

static bool decode(struct request *req, const struct route *route, struct error *err)
{
	const char *query = request_variable(req, "QUERY");
	const GString *body = req->raw_body;

	if (query && !query_string_parse(query, route->query, &req->query, err))
		return false;
	if (body->len && !json_parse(body->str, body->len, &req->body, err)) {
		err->rule = err->kind == ERR_INVALID ? "invalid_json" : NULL;
		return false;
	}
	if (!req->body && route->body && !route->parts)
		req->body = json_object_new_object();
	if (route->translate && !route->translate(req, err))
		return false;
	req->input = g_malloc0(route->input_size);
	return (!req->query || field_decode(route->query, req->query, NULL, err)) &&
	       (!route->parts || form_read(req, err)) &&
	       (!req->body || route->checks_own_body ||
		field_decode(route->body, req->body, req->input, err));
}

static bool handle(struct request *req, const struct route *route, struct error *err)
{
	if (route->in_session &&
	    !thread_open_primary(req->db, req->project, req->params[0], &req->thread, err))
		return false;
	req->thread.api_key_pk = req->key_pk;
	return route->handle(req, err);
}

/* An errand has changed nothing yet. */
static bool log_change(struct request *req, const struct route *route, struct error *err)
{
	req->logged_change = route->changes && !req->errand;
	return !req->logged_change ||
	       change_append(req->db, req->project, route->changes, req->params[0], NULL, err);
}

/* Leaves the snapshot that admitted the request, so as to do all that is slow outside the lock. */
static bool handle_write(struct request *req, const struct route *route, struct error *err)
{
	if (!db_commit(req->db, err) || !decode(req, route, err) || !replay_prepare(req, err) ||
	    (route->prepare && !route->prepare(req, err)))
		return false;
	if (!db_begin_write(req->db, err) || !replay_recall(req, err))
		return false;
	return req->replayed || (handle(req, route, err) && log_change(req, route, err) &&
				 replay_remember(req, err));
}

static bool execute(struct request *req, struct error *err)
{
	auto_txn struct db *txn = db_begin_read(req->db, err);

	if (txn && !g_strcmp0(request_variable(req, "PATH"), ADMISSION_PATH))
		return auth_admit(req, false, err);
	if (!txn || !admit(req, err))
		return false;

	const struct route *route = req->route;

	if (route->access == ACCESS_WRITE)
		return handle_write(req, route, err) && db_commit(txn, err);
	return decode(req, route, err) && handle(req, route, err) && db_commit(txn, err);
}

static void announce(const struct request *req)
{
	thread_announce(&req->thread);
	if (req->keys_changed)
		notice_keys_changed();
	if (req->limits_changed)
		notice_limits_changed();
	if (req->logged_change)
		notice_changed(req->project);
}

/* The pool does not wait for S3: the runner fetches the blob, and nginx then asks again. */
static bool repeat_after_fetch(struct errand_grant grant, int connection, struct error *err)
{
	g_autoptr(GString) errand = g_string_new(NULL);

	emit_object(errand, NULL);
	emit_text(errand, "do", "fetch_blob");
	emit_int(errand, "blob", blob_to_fetch(err));
	emit_object_end(errand);
	grant.repeats = true;
	return notice_errand(&grant, errand, connection, err);
}

void dispatch(struct request *req, int connection, GString *wire)
{
	struct errand_grant errand = { req->id,
				       .official = request_variable(req, "ANTHROPIC_VERSION") };
	struct error err;
	bool ok = execute(req, &err);

	if (!ok && blob_to_fetch(&err) && repeat_after_fetch(errand, connection, &err))
		return;
	if (ok) {
		/* The relay must have the stream before the runner can have text for it. */
		if (req->streams)
			ok = notice_stream(&req->grant, connection, &err);
		else if (req->errand)
			ok = notice_errand(&errand, req->errand, connection, &err);
		announce(req);
	}
	if (ok && (req->streams || req->errand))
		return; /* whoever answers waits for the disk in our place */

	db_await_durable(req->db);
	if (ok) {
		struct response_head head = { req->id.text, req->status, req->content_type,
					      req->replayed ? "Idempotency-Replayed: true\r\n"
							    : req->headers };

		if (req->reply_fd >= 0)
			response_begin(wire, &head, lseek(req->reply_fd, 0, SEEK_END));
		else
			response_write(wire, &head, req->reply);
		return;
	}
	drop_fd(&req->reply_fd);
	req->status = response_status_of(&err);
	response_write_error(wire, req->id.text, &err,
			     req->within_error ? req->within_error->str : NULL,
			     req->beside_error ? req->beside_error->str : NULL, errand.official);
}
