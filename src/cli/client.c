#include "cli/client.h"

#include <curl/curl.h>

#include "base/sse.h"
#include "cli/command.h"
#include "core/api_key.h"

static int port = DEFAULT_PORT;
static char *api_key;

const GOptionEntry client_options[] = {
	{ "port", 'p', 0, G_OPTION_ARG_INT, &port, "The server's port (3000)", "PORT" },
	{ "api-key", 'k', 0, G_OPTION_ARG_FILENAME, &api_key,
	  "The server's API key ($" API_KEY_VARIABLE ")", "KEY" },
	{ 0 },
};

struct response {
	CURL *easy;
	GString *body; /* of anything but a stream that is going well */
	struct sse_parser *stream;
	client_listener *listener;
	void *context;
	bool listener_is_done;
};

static long status_of(CURL *easy)
{
	long status = 0;

	curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
	return status;
}

static size_t on_body(char *bytes, size_t one, size_t size, void *data)
{
	struct response *response = data;
	struct error unused;

	if (response->stream && status_of(response->easy) == 200)
		return sse_parser_feed(response->stream, bytes, size, &unused) ? size : 0;
	g_string_append_len(response->body, bytes, (gssize)size);
	return size;
}

static struct curl_slist *make_headers(void)
{
	struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
	/* The variable may list several keys, as it does for the server. */
	g_auto(GStrv) keys = g_strsplit(g_getenv(API_KEY_VARIABLE) ?: "", ",", 2);
	const char *key = api_key ?: keys[0];
	g_autofree char *authorization = g_strconcat("Authorization: Bearer ", key, NULL);

	return key ? curl_slist_append(headers, g_strdelimit(authorization, "\r\n", ' ')) : headers;
}

static bool fail_as_answered(const GString *body, long status, struct error *err)
{
	auto_json json_object *envelope = NULL;
	const char *message = NULL;

	if (json_parse(body->str, body->len, &envelope, err))
		message = json_get_text(json_get(envelope, "error"), "message");
	if (!message)
		return fail(err, ERR_INTERNAL,
			    "Port %d answered %ld, and not as managed-agents does.", port, status);
	return fail(err, ERR_INVALID, "%s%s", message,
		    status == 401 ? " Here, that is --api-key or " API_KEY_VARIABLE "." : "");
}

static bool perform(const char *path, const char *body, struct response *response,
		    struct error *err)
{
	g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d%s", port, path);
	struct curl_slist *headers = make_headers();
	CURL *easy = response->easy = curl_easy_init();

	curl_easy_setopt(easy, CURLOPT_URL, url);
	curl_easy_setopt(easy, CURLOPT_PROXY, "");
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, response);
	if (body)
		curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body);

	CURLcode result = curl_easy_perform(easy);
	long status = status_of(easy);

	curl_easy_cleanup(easy);
	curl_slist_free_all(headers);
	if (result == CURLE_COULDNT_CONNECT)
		return fail(
			err, ERR_INTERNAL,
			"No server is listening on port %d. Run `managed-agents start`, or give "
			"--port.",
			port);
	if (result != CURLE_OK && !response->listener_is_done)
		return fail(err, ERR_INTERNAL, "The request to port %d failed: %s.", port,
			    curl_easy_strerror(result));
	return status == 200 || fail_as_answered(response->body, status, err);
}

bool client_call(const char *path, const char *body, json_object **out, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);

	return perform(path, body, &(struct response){ .body = text }, err) &&
	       json_parse(text->str, text->len, out, err);
}

static bool on_event(void *context, const char *data, size_t size, struct error *err)
{
	struct response *response = context;
	auto_json json_object *event = json_parse_stored(data);

	response->listener_is_done = !response->listener(response->context, event);
	return !response->listener_is_done;
}

bool client_stream(const char *path, const char *body, client_listener *listener, void *context,
		   struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct sse_parser parser;
	struct response response = {
		.body = text, .stream = &parser, .listener = listener, .context = context
	};

	sse_parser_init(&parser, on_event, &response);

	bool ok = perform(path, body, &response, err);

	sse_parser_clear(&parser);
	return ok && (response.listener_is_done ||
		      fail(err, ERR_INTERNAL, "The server ended the stream early."));
}
