#include "cli/transfer.h"

#include <curl/curl.h>

#include "base/clock.h"
#include "base/json.h"
#include "cli/exit_status.h"
#include "cli/interrupt.h"
#include "cli/server_address.h"
#include "core/api_key.h"

enum { CONNECT_TIMEOUT_S = 10, POLL_MS = 250 };

int transfer_patience_s = TRANSFER_PATIENCE_S;

static CURLM *multi;
static const struct server_address *server;

static size_t on_body(char *bytes, size_t one, size_t size, void *data)
{
	g_string_append_len(data, bytes, (gssize)size);
	return size;
}

static size_t on_wanted(char *bytes, size_t one, size_t size, void *stream)
{
	size_t taken = fread(bytes, one, size, stream);

	return ferror(stream) ? CURL_READFUNC_ABORT : taken;
}

static int on_progress(void *data, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
		       curl_off_t sent)
{
	struct transfer *transfer = data;

	transfer->done_bytes = sent + received;
	transfer->total_bytes = received && !to_receive ? 0 : to_send + to_receive;
	return 0;
}

static struct curl_slist *make_headers(const char *about_body)
{
	struct curl_slist *headers = curl_slist_append(NULL, about_body);
	g_autofree char *authorization =
		g_strconcat("Authorization: Bearer ", server->api_key, NULL);

	return server->api_key ? curl_slist_append(headers, authorization) : headers;
}

static struct transfer *begin(const char *method, const char *path, const char *about_body)
{
	g_autofree char *url = g_strconcat(server->url, path, NULL);
	struct transfer *transfer = g_new(struct transfer, 1);
	CURL *easy = curl_easy_init();

	*transfer = (struct transfer){ .received = g_string_new(NULL),
				       .easy = easy,
				       .headers = make_headers(about_body) };
	curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
	curl_easy_setopt(easy, CURLOPT_URL, url);
	curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, method);
	curl_easy_setopt(easy, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
	curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer->received);
	curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_progress);
	curl_easy_setopt(easy, CURLOPT_XFERINFODATA, transfer);
	curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
	if (server->is_local || !server->is_encrypted)
		curl_easy_setopt(easy, CURLOPT_PROXY, "");
	multi = multi ?: curl_multi_init();
	curl_multi_add_handle(multi, easy);
	transfer->heard_ms = clock_steady_ms();
	return transfer;
}

bool transfer_start(const char *method, const char *path, const char *body, struct transfer **out,
		    struct error *err)
{
	if (!server_address_get(&server, err))
		return false;
	*out = begin(method, path, "Content-Type: application/json");
	if (body)
		curl_easy_setopt((*out)->easy, CURLOPT_COPYPOSTFIELDS, body);
	return true;
}

bool transfer_start_form(const char *path, const struct form_item *form, struct transfer **out,
			 struct error *err)
{
	if (!server_address_get(&server, err))
		return false;

	/* So that a refusal comes before the files are sent. */
	struct transfer *transfer = begin("POST", path, "Expect: 100-continue");

	transfer->form = curl_mime_init(transfer->easy);
	for (; form->name; form++) {
		curl_mimepart *part = curl_mime_addpart(transfer->form);

		curl_mime_name(part, form->name);
		if (form->text)
			curl_mime_data(part, form->text, CURL_ZERO_TERMINATED);
		else if (form->stream)
			curl_mime_data_cb(part, -1, on_wanted, NULL, NULL, form->stream);
		else
			curl_mime_filedata(part, form->path);
		if (form->filename)
			curl_mime_filename(part, form->filename);
	}
	curl_easy_setopt(transfer->easy, CURLOPT_MIMEPOST, transfer->form);
	*out = transfer;
	return true;
}

static void collect_results(void)
{
	int left;

	for (CURLMsg *message; (message = curl_multi_info_read(multi, &left));) {
		struct transfer *transfer = NULL;

		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
		transfer->is_over = true;
		transfer->result = message->data.result;
	}
}

static enum error_kind kind_of(long status, json_object *error)
{
	if (json_text_is(error, "code", "session_running")) /* which the official API makes a 400 */
		return ERR_CONFLICT;
	switch (status) {
	case 401:
		return ERR_UNAUTHENTICATED;
	case 403:
		return ERR_FORBIDDEN;
	case 404:
		return ERR_NOT_FOUND;
	case 409:
		return ERR_CONFLICT;
	case 502:
	case 503:
	case 504:
		return ERR_UNAVAILABLE;
	default:
		return status < 500 ? ERR_INVALID : ERR_INTERNAL;
	}
}

static bool fail_as_answered(const struct transfer *transfer, struct error *err)
{
	auto_json json_object *envelope = NULL;
	bool is_json = json_parse(transfer->received->str, transfer->received->len, &envelope, err);
	json_object *error = is_json ? json_get(envelope, "error") : NULL;
	const char *message = json_get_text(error, "message");

	if (!message)
		return fail_unreachable(err, "%s answered %ld, and not as managed-agents does.",
					server->url, transfer->status);
	return fail_code(
		err, kind_of(transfer->status, error),
		g_intern_string(json_get_text(error, "code")), "%s%s", message,
		transfer->status == 401 ? " Here, that is --api-key or " API_KEY_VARIABLE "." : "");
}

static bool judge(const struct transfer *transfer, struct error *err)
{
	if (transfer->result == CURLE_COULDNT_CONNECT)
		return fail_not_listening(
			err,
			"No server is listening at %s. Run `managed-agents start`, "
			"or give --port or --url.",
			server->url);
	if (transfer->result == CURLE_URL_MALFORMAT)
		return fail_usage(err, "The path cannot be part of a URL.");
	if (transfer->result == CURLE_READ_ERROR || transfer->result == CURLE_ABORTED_BY_CALLBACK)
		return fail(err, ERR_INVALID, "A file could not be read to its end.");
	if (transfer->result != CURLE_OK)
		return fail_unreachable(err, "The request to %s failed: %s.", server->url,
					curl_easy_strerror(transfer->result));
	return transfer->status / 100 == 2 || fail_as_answered(transfer, err);
}

bool transfer_advance(struct transfer *transfer, struct error *err)
{
	struct curl_waitfd interrupt = { .fd = interrupt_fd(), .events = CURL_WAIT_POLLIN };
	int64_t before_bytes = transfer->done_bytes;
	const char *type = NULL;
	int running;

	if (!transfer->is_over)
		curl_multi_poll(multi, &interrupt, interrupt.fd >= 0, POLL_MS, NULL);
	curl_multi_perform(multi, &running);
	collect_results();
	curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &transfer->status);
	curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_TYPE, &type);
	transfer->is_event_stream = type && g_str_has_prefix(type, "text/event-stream");
	if (transfer->is_over)
		return judge(transfer, err);
	if (transfer->done_bytes != before_bytes)
		transfer->heard_ms = clock_steady_ms();
	if (clock_steady_ms() - transfer->heard_ms > transfer_patience_s * 1000L)
		return fail_unreachable(err, "%s has sent nothing for %d seconds.", server->url,
					transfer_patience_s);
	return !interrupt_take() || fail_interrupted(err);
}

void transfer_free(struct transfer *transfer)
{
	if (!transfer)
		return;
	curl_multi_remove_handle(multi, transfer->easy);
	curl_easy_cleanup(transfer->easy);
	curl_mime_free(transfer->form);
	curl_slist_free_all(transfer->headers);
	g_string_free(transfer->received, true);
	g_free(transfer);
}
