#include "jobs/model/endpoint.h"

#include <string.h>

#include "core/secret.h"

/* Shorter ones are placeholders, which could well be words in a reply, or in an error. */
enum { MIN_KEY_LENGTH_IN_REPLY = 12, MIN_KEY_LENGTH_IN_ERROR = 8 };

bool endpoint_send(const struct connection *connection, const char *path,
		   struct http_request request, struct wakeup *wakeup,
		   struct http_response *response, struct error *err)
{
	const struct wire *wire = wire_of(connection);
	g_autofree char *url = g_strconcat(connection->base_url, path, NULL);
	g_autofree char *key = g_strconcat(wire->key_header, connection->api_key, NULL);
	const char *headers[5] = { request.body ? "Accept: text/event-stream"
						: "Accept: application/json" };
	size_t count = 1;

	if (request.body)
		headers[count++] = "Content-Type: application/json";
	if (connection->api_key)
		headers[count++] = key;
	headers[count] = wire->version_header;
	request.url = url;
	request.headers = headers;
	request.bypass_proxy = connection->is_local;
	return http_send(&request, wakeup, response, err);
}

/* Returns a masked copy, or NULL if the text needs none. */
static GString *hide_key(const char *key, const char *text, size_t size)
{
	if (!key || strlen(key) < MIN_KEY_LENGTH_IN_REPLY || !strstr(text, key))
		return NULL;

	GString *masked = g_string_new_len(text, (gssize)size);

	g_string_replace(masked, key, SECRET_MASK, 0);
	return masked;
}

bool endpoint_parse(const struct connection *connection, const char *text, size_t size,
		    json_object **out, struct error *err)
{
	g_autoptr(GString) masked = hide_key(connection->api_key, text, size);

	return json_parse(masked ? masked->str : text, masked ? masked->len : size, out, err);
}

json_object *endpoint_parse_failure(const struct connection *connection, const GString *body)
{
	g_autoptr(GString) masked = hide_key(connection->api_key, body->str, body->len);
	const GString *safe = masked ?: body;
	json_object *json = NULL;
	struct error unused;

	if (safe->len && !json_parse(safe->str, safe->len, &json, &unused))
		return json_object_new_string(safe->str);
	return json;
}

bool endpoint_mask_error(const struct connection *connection, struct error *err)
{
	if (strlen(connection->api_key ?: "") < MIN_KEY_LENGTH_IN_ERROR)
		return false;

	g_autoptr(GString) message = g_string_new(err->message);
	g_autoptr(GString) escaped = g_string_new(connection->api_key);

	g_string_replace(escaped, "/", "\\/", 0);
	g_string_replace(message, connection->api_key, SECRET_MASK, 0);
	g_string_replace(message, escaped->str, SECRET_MASK, 0);
	g_strlcpy(err->message, message->str, sizeof(err->message));
	return false;
}
