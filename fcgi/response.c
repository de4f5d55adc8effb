#include "fcgi/response.h"

#include <fastcgi.h>

#include "base/emit.h"
#include "base/log.h"

/* nginx sends one request a connection, and always numbers it 1. */
enum { REQUEST_NUMBER = 1, MAX_HEAD_BYTES = 2000 };

static const struct {
	int status;
	const char *phrase, *official_type, *guide_type;
} error_wire[] = {
	[ERR_INTERNAL] = { 500, "Internal Server Error", "api_error", "internal_error" },
	[ERR_INVALID] = { 400, "Bad Request", "invalid_request_error", NULL },
	[ERR_UNAUTHENTICATED] = { 401, "Unauthorized", "authentication_error", NULL },
	[ERR_FORBIDDEN] = { 403, "Forbidden", "permission_error", NULL },
	[ERR_NOT_FOUND] = { 404, "Not Found", "not_found_error", "not_found" },
	[ERR_BAD_METHOD] = { 405, "Method Not Allowed", "invalid_request_error", NULL },
	[ERR_CONFLICT] = { 409, "Conflict", "conflict_error", "conflict" },
	[ERR_STALE] = { 409, "Conflict", "revision_conflict", NULL },
	[ERR_PATH_TAKEN] = { 409, "Conflict", "memory_path_conflict_error", NULL },
	[ERR_PRECONDITION] = { 409, "Conflict", "memory_precondition_failed_error", NULL },
	[ERR_TOO_LARGE] = { 413, "Content Too Large", "request_too_large", NULL },
	[ERR_UNPROCESSABLE] = { 422, "Unprocessable Content", "validation_error", NULL },
	[ERR_UPSTREAM] = { 502, "Bad Gateway", "api_error", "upstream_error" },
	[ERR_DISK_FULL] = { 507, "Insufficient Storage", "api_error", "internal_error" },
	[ERR_UNAVAILABLE] = { 503, "Service Unavailable", "api_error", "internal_error" },
};

static void write_record(GString *wire, unsigned char type, const void *bytes, size_t size)
{
	FCGI_Header header = { .version = FCGI_VERSION_1,
			       .type = type,
			       .requestIdB0 = REQUEST_NUMBER,
			       .contentLengthB1 = size >> 8,
			       .contentLengthB0 = size & 0xff };

	g_string_append_len(wire, (const char *)&header, sizeof(header));
	g_string_append_len(wire, bytes, (gssize)size);
}

void response_write_part(GString *wire, const char *bytes, size_t size)
{
	for (size_t at = 0; at < size; at += FCGI_MAX_LENGTH)
		write_record(wire, FCGI_STDOUT, bytes + at, MIN(size - at, FCGI_MAX_LENGTH));
}

void response_end(GString *wire)
{
	FCGI_EndRequestBody end = { .protocolStatus = FCGI_REQUEST_COMPLETE };

	write_record(wire, FCGI_STDOUT, "", 0);
	write_record(wire, FCGI_END_REQUEST, &end, sizeof(end));
}

int response_status_of(const struct error *err)
{
	return error_wire[err->kind].status;
}

/* nginx 1.22 adds none, and without one the status line is malformed. */
static const char *phrase_of(int status)
{
	for (size_t kind = 0; status >= 400 && kind < G_N_ELEMENTS(error_wire); kind++) {
		if (error_wire[kind].status == status)
			return error_wire[kind].phrase;
	}
	return status == 202 ? "Accepted" : "OK";
}

void response_begin(GString *wire, const struct response_head *head, size_t body_size)
{
	char text[MAX_HEAD_BYTES];
	int size = g_snprintf(text, sizeof(text),
			      "Status: %d %s\r\n"
			      "Content-Type: %s\r\n"
			      "Content-Length: %zu\r\n"
			      "request-id: %s\r\n%s\r\n",
			      head->status ?: 200, phrase_of(head->status),
			      head->content_type ?: "application/json", body_size, head->request_id,
			      head->headers ?: "");

	g_assert(size < MAX_HEAD_BYTES);
	response_write_part(wire, text, size);
}

void response_write(GString *wire, const struct response_head *head, const GString *body)
{
	response_begin(wire, head, body->len);
	response_write_part(wire, body->str, body->len);
	response_end(wire);
}

static void write_details(GString *body, const char *code, const struct error *err)
{
	emit_object(body, "details");
	if (code)
		emit_text(body, "error_code", code);
	if (*err->field) {
		emit_array(body, "issues");
		emit_object(body, NULL);
		emit_text(body, "path", err->field);
		emit_text(body, "message", err->message);
		emit_object_end(body);
		emit_array_end(body);
	}
	emit_object_end(body);
}

void response_write_error(GString *wire, const char *request_id, const struct error *err,
			  const char *within, const char *beside, bool official)
{
	const char *code = err->code ?: err->rule;
	bool is_conflict = response_status_of(err) == 409;
	const char *guide_type = official ? NULL : error_wire[err->kind].guide_type;
	g_autoptr(GString) body = g_string_new(NULL);
	/* The official SDK would repeat a request twice over a conflict that cannot clear. */
	const char *headers = is_conflict ? "x-should-retry: false\r\n" : NULL;

	if (err->kind == ERR_UNAUTHENTICATED)
		headers = "WWW-Authenticate: Bearer\r\n";
	if (err->kind == ERR_INTERNAL) {
		struct log_line line = log_begin(LOG_LEVEL_ERROR, err->message);

		emit_text(line.json, "request_id", request_id);
		log_end(&line);
	}
	emit_object(body, NULL);
	emit_text(body, "type", "error");
	emit_object(body, "error");
	emit_text(body, "type", guide_type ?: error_wire[err->kind].official_type);
	emit_text(body, "message",
		  err->kind == ERR_INTERNAL ? "The server failed. Its log gives the cause, under "
					      "the id of this request."
					    : err->message);
	if (code)
		emit_text(body, "code", code);
	if (code || *err->field)
		write_details(body, code, err);
	if (within)
		emit_members(body, within);
	emit_object_end(body);
	if (beside)
		emit_members(body, beside);
	emit_text(body, "request_id", request_id);
	emit_object_end(body);
	response_write(
		wire,
		&(struct response_head){ request_id, response_status_of(err), .headers = headers },
		body);
}

void response_begin_stream(GString *wire, const char *request_id)
{
	char head[MAX_HEAD_BYTES];
	int size = g_snprintf(head, sizeof(head),
			      "Content-Type: text/event-stream\r\n"
			      "Cache-Control: no-cache\r\n"
			      "X-Accel-Buffering: no\r\n"
			      "request-id: %s\r\n\r\n",
			      request_id);

	response_write_part(wire, head, size);
}
