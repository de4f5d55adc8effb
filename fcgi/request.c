#include "fcgi/request.h"

#include "base/emit.h"

const char *request_variable(const struct request *req, const char *name)
{
	return g_environ_getenv(req->variables, name);
}

const char *request_last_event_id(const struct request *req)
{
	return request_variable(req, "LAST_EVENT_ID") ?: json_get_text(req->query, "last_event_id");
}

void request_stream(struct request *req, const struct stream_grant *grant)
{
	req->streams = true;
	req->grant = *grant;
	req->grant.log = req->thread.session_pk;
	req->grant.key_pk = req->key_pk;
	req->grant.request_id = req->id;
}

GString *request_begin_errand(struct request *req, const char *task)
{
	req->errand = g_string_new(NULL);
	emit_object(req->errand, NULL);
	emit_text(req->errand, "do", task);
	return req->errand;
}

GString *request_begin_beside_error(struct request *req)
{
	req->beside_error = g_string_new(NULL);
	emit_object(req->beside_error, NULL);
	return req->beside_error;
}

GString *request_begin_within_error(struct request *req)
{
	req->within_error = g_string_new(NULL);
	emit_object(req->within_error, NULL);
	return req->within_error;
}

void request_begin_deleted(struct request *req, const char *type)
{
	emit_object(req->reply, NULL);
	emit_text(req->reply, "id", req->params[0]);
	emit_text(req->reply, "type", type);
	emit_bool(req->reply, "deleted", true);
}

void request_clear(struct request *req)
{
	for (int i = 0; i < REQUEST_MAX_PARAMS; i++)
		g_free(req->params[i]);
	json_object_put(req->query);
	json_object_put(req->body);
	g_free(req->input);
	g_free(req->sha256);
	g_free(req->headers);
	g_free(req->content_type);
	drop_fd(&req->body_fd);
	drop_fd(&req->reply_fd);
	g_clear_pointer(&req->parts, g_ptr_array_unref);
	g_clear_pointer(&req->form, g_array_unref);
	if (req->errand)
		g_string_free(req->errand, true);
	if (req->within_error)
		g_string_free(req->within_error, true);
	if (req->beside_error)
		g_string_free(req->beside_error, true);
	g_clear_pointer(&req->prepared, g_ptr_array_unref);
}
