#include "fcgi/response.h"

#include <fastcgi.h>

#include "base/emit.h"
#include "base/log.h"

/* nginx sends one request a connection, and always numbers it 1. */
enum { REQUEST_NUMBER = 1, MAX_HEAD_BYTES = 512 };

static const struct {
	const char *status, *official_type, *guide_type;
} error_wire[] = {
	[ERR_INTERNAL] = { "500 Internal Server Error", "api_error", "internal_error" },
	[ERR_INVALID] = { "400 Bad Request", "invalid_request_error", NULL },
	[ERR_UNAUTHENTICATED] = { "401 Unauthorized", "authentication_error", NULL },
	[ERR_FORBIDDEN] = { "403 Forbidden", "permission_error", NULL },
	[ERR_NOT_FOUND] = { "404 Not Found", "not_found_error", "not_found" },
	[ERR_BAD_METHOD] = { "405 Method Not Allowed", "invalid_request_error", NULL },
	[ERR_CONFLICT] = { "409 Conflict", "conflict_error", "conflict" },
	[ERR_STALE] = { "409 Conflict", "revision_conflict", NULL },
	[ERR_TOO_LARGE] = { "413 Content Too Large", "request_too_large", NULL },
	[ERR_UNPROCESSABLE] = { "422 Unprocessable Content", "validation_error", NULL },
	[ERR_UPSTREAM] = { "502 Bad Gateway", "api_error", "upstream_error" },
	[ERR_DISK_FULL] = { "507 Insufficient Storage", "api_error", "internal_error" },
	[ERR_UNAVAILABLE] = { "503 Service Unavailable", "api_error", "internal_error" },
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

static void write_whole(GString *wire, const char *headers, const char *request_id,
			const GString *body)
{
	char head[MAX_HEAD_BYTES];
	int size = g_snprintf(head, sizeof(head),
			      "%sContent-Type: application/json\r\n"
			      "Content-Length: %zu\r\n"
			      "request-id: %s\r\n\r\n",
			      headers, body->len, request_id);

	response_write_part(wire, head, size);
	response_write_part(wire, body->str, body->len);
	response_end(wire);
}

void response_write_json(GString *wire, const char *request_id, const GString *body, unsigned marks)
{
	char headers[MAX_HEAD_BYTES];

	g_snprintf(headers, sizeof(headers), "%s%s",
		   marks & RESPONSE_ACCEPTED ? "Status: 202\r\n" : "",
		   marks & RESPONSE_REPLAYED ? "Idempotency-Replayed: true\r\n" : "");
	write_whole(wire, headers, request_id, body);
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
			  const char *beside, bool official)
{
	const char *code = err->code ?: err->rule;
	bool is_conflict = err->kind == ERR_CONFLICT || err->kind == ERR_STALE;
	const char *guide_type = official ? NULL : error_wire[err->kind].guide_type;
	g_autoptr(GString) body = g_string_new(NULL);
	/* The official SDK would repeat a request twice over a conflict that cannot clear. */
	g_autofree char *headers = g_strconcat(
		"Status: ", error_wire[err->kind].status, "\r\n",
		is_conflict ? "x-should-retry: false\r\n" : "",
		err->kind == ERR_UNAUTHENTICATED ? "WWW-Authenticate: Bearer\r\n" : "", NULL);

	if (err->kind == ERR_INTERNAL)
		log_error("%s: %s", request_id, err->message);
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
	emit_object_end(body);
	if (beside)
		emit_members(body, beside);
	emit_text(body, "request_id", request_id);
	emit_object_end(body);
	write_whole(wire, headers, request_id, body);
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
