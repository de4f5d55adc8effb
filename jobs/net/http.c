#include "jobs/net/http.h"

#include <string.h>
#include <uv.h>

#include "base/clock.h"
#include "base/lock.h"
#include "jobs/net/turnstile.h"

enum { CONNECT_TIMEOUT_S = 30, MAX_KEPT_CONNECTIONS = 128 };

struct transfer {
	const struct http_request *request;
	struct http_response *response;
	struct wakeup *wakeup;
	struct error *err;
	CURL *easy;
	char curl_message[CURL_ERROR_SIZE];

	/* Only the I/O thread touches these. */
	bool added, has_news, refused;
	struct turnstile *turnstile; /* until it has a connection */

	_Atomic int64_t deadline_ms;

	/* Guarded by io.lock. */
	bool abandoned, done;
	CURLcode result;
};

static struct {
	uv_loop_t loop;
	uv_async_t bell;
	uv_timer_t timer;
	CURLM *multi;
	GQueue with_news; /* transfers that are due a lull */
	GQueue hurried;	  /* and those whose deadline has just come nearer */

	GMutex lock;
	GQueue mailbox; /* transfers to start, or to abandon */
} io;

static bool is_success(long status)
{
	return status >= 200 && status < 300;
}

static size_t on_body(char *bytes, size_t one, size_t size, void *data)
{
	struct transfer *transfer = data;
	const struct http_request *request = transfer->request;
	struct http_response *response = transfer->response;

	if (!response->status)
		curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &response->status);

	size_t kept = MIN(size, HTTP_BODY_START_BYTES - response->body_start->len);

	g_string_append_len(response->body_start, bytes, (gssize)kept);
	if (!is_success(response->status))
		return kept; /* less than all ends the transfer */
	if (!transfer->has_news)
		g_queue_push_tail(&io.with_news, transfer);
	transfer->has_news = true;
	transfer->refused = !request->on_data(request->context, bytes, size, transfer->err);
	return transfer->refused ? 0 : size;
}

static void leave_turnstile(struct transfer *transfer, enum passage passage)
{
	if (transfer->turnstile)
		turnstile_leave(g_steal_pointer(&transfer->turnstile), transfer, passage);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): curl fixes the type */
static int on_connected(void *data, char *address, char *own_address, int port, int own_port)
{
	struct transfer *transfer = data;
	long opened = 0;

	curl_easy_getinfo(transfer->easy, CURLINFO_NUM_CONNECTS, &opened);
	leave_turnstile(transfer, opened ? PASSAGE_CONNECTED : PASSAGE_SHARED);
	return CURL_PREREQFUNC_OK;
}

/* From here on the transfer is its caller's again, and may be gone. */
static void finish(struct transfer *transfer, CURLcode result)
{
	leave_turnstile(transfer,
			result == CURLE_ABORTED_BY_CALLBACK ? PASSAGE_ABANDONED : PASSAGE_FAILED);
	if (transfer->added)
		curl_multi_remove_handle(io.multi, transfer->easy);
	g_queue_remove(&io.with_news, transfer);
	g_queue_remove(&io.hurried, transfer);

	LOCK_SCOPE(&io.lock);
	g_queue_remove(&io.mailbox, transfer);
	transfer->result = result;
	transfer->done = true;
	wakeup_signal(transfer->wakeup);
}

static void start(struct transfer *transfer)
{
	transfer->added = !curl_multi_add_handle(io.multi, transfer->easy);
	if (!transfer->added)
		finish(transfer, CURLE_FAILED_INIT);
}

static void drive(curl_socket_t socket, int flags)
{
	struct transfer *transfer;
	int count;

	curl_multi_socket_action(io.multi, socket, flags, &count);
	while ((transfer = g_queue_pop_head(&io.with_news))) {
		int64_t deadline_ms = transfer->request->on_lull(transfer->request->context);

		transfer->has_news = false;
		if (atomic_exchange(&transfer->deadline_ms, deadline_ms) > deadline_ms)
			g_queue_push_tail(&io.hurried, transfer);
	}
	for (const CURLMsg *message; (message = curl_multi_info_read(io.multi, &count));) {
		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
		finish(transfer, message->data.result);
	}
	while ((transfer = g_queue_pop_head(&io.hurried)))
		wakeup_signal(transfer->wakeup);
	while ((transfer = turnstile_admit()))
		start(transfer);
}

static void on_socket_ready(uv_poll_t *poll, int status, int events)
{
	uv_os_fd_t socket;

	uv_fileno((uv_handle_t *)poll, &socket);
	drive(socket, status < 0 ? CURL_CSELECT_ERR | CURL_CSELECT_IN
				 : (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
					   (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_poll_closed(uv_handle_t *poll)
{
	g_free(poll);
}

static int on_socket_change(CURL *easy, curl_socket_t socket, int what, void *unused, void *known)
{
	uv_poll_t *poll = known;

	if (what == CURL_POLL_REMOVE) {
		if (poll)
			uv_close((uv_handle_t *)poll, on_poll_closed);
		return 0;
	}
	if (!poll) {
		poll = g_new(uv_poll_t, 1);
		if (uv_poll_init_socket(&io.loop, poll, socket))
			g_error("cannot watch a socket");
		curl_multi_assign(io.multi, socket, poll);
	}
	uv_poll_start(poll,
		      (what & CURL_POLL_IN ? UV_READABLE : 0) |
			      (what & CURL_POLL_OUT ? UV_WRITABLE : 0),
		      on_socket_ready);
	return 0;
}

static void on_timer(uv_timer_t *timer)
{
	drive(CURL_SOCKET_TIMEOUT, 0);
}

static int on_timer_change(CURLM *multi, long timeout_ms, void *unused)
{
	if (timeout_ms < 0)
		uv_timer_stop(&io.timer);
	else
		uv_timer_start(&io.timer, on_timer, timeout_ms, 0);
	return 0;
}

static struct transfer *take_mail(bool *abandoned)
{
	LOCK_SCOPE(&io.lock);
	struct transfer *transfer = g_queue_pop_head(&io.mailbox);

	*abandoned = transfer && transfer->abandoned;
	return transfer;
}

static void on_bell(uv_async_t *bell)
{
	bool abandoned;

	for (struct transfer *transfer; (transfer = take_mail(&abandoned));) {
		if (abandoned)
			finish(transfer, CURLE_ABORTED_BY_CALLBACK);
		else if (!g_ascii_strncasecmp(transfer->request->url, "https:", strlen("https:")))
			transfer->turnstile = turnstile_join(transfer->request->url, transfer);
		else
			start(transfer); /* without TLS there is no HTTP/2 */
	}
	drive(CURL_SOCKET_TIMEOUT, 0);
}

static void *run_io(void *unused)
{
	uv_run(&io.loop, UV_RUN_DEFAULT);
	return NULL;
}

void http_init(void)
{
	curl_global_init(CURL_GLOBAL_DEFAULT);
	if (uv_loop_init(&io.loop) || uv_async_init(&io.loop, &io.bell, on_bell))
		g_error("cannot create the I/O loop");
	uv_timer_init(&io.loop, &io.timer);
	io.multi = curl_multi_init();
	curl_multi_setopt(io.multi, CURLMOPT_SOCKETFUNCTION, on_socket_change);
	curl_multi_setopt(io.multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
	curl_multi_setopt(io.multi, CURLMOPT_MAXCONNECTS, (long)MAX_KEPT_CONNECTIONS);
	g_thread_unref(g_thread_new("http", run_io, NULL));
}

void http_configure(CURL *easy, const char *url, bool bypass_proxy)
{
	const char *authorities = g_getenv("SSL_CERT_FILE");

	curl_easy_setopt(easy, CURLOPT_URL, url);
	curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
	curl_easy_setopt(easy, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
	if (authorities && *authorities)
		curl_easy_setopt(easy, CURLOPT_CAINFO, authorities);
	if (bypass_proxy)
		curl_easy_setopt(easy, CURLOPT_PROXY, "");
}

static void configure(struct transfer *transfer, struct curl_slist *headers)
{
	const struct http_request *request = transfer->request;
	CURL *easy = transfer->easy;

	http_configure(easy, request->url, request->bypass_proxy);
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
	curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
	curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
	curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
	curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->curl_message);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
	/* Or abandoning a transfer would wait for its name lookup, on the I/O thread. */
	curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
	if (request->body) {
		curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body->len);
		curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body->str);
	}
}

/* Asks the I/O thread to start the transfer, or to abandon it. */
static void post(struct transfer *transfer, bool abandon)
{
	LOCK_SCOPE(&io.lock);

	if (transfer->done)
		return;
	transfer->abandoned = abandon;
	g_queue_push_tail(&io.mailbox, transfer);
	uv_async_send(&io.bell);
}

static bool is_done(const struct transfer *transfer)
{
	LOCK_SCOPE(&io.lock);

	return transfer->done;
}

static void perform(struct transfer *transfer)
{
	struct wakeup *wakeup = transfer->wakeup;
	int64_t left_ms;

	post(transfer, false);
	while (!wakeup->cancelled && (left_ms = transfer->deadline_ms - clock_steady_ms()) > 0) {
		wakeup_wait(wakeup, (int)left_ms);
		if (is_done(transfer))
			return;
	}
	post(transfer, true);
	while (!is_done(transfer))
		wakeup_wait(wakeup, -1);
}

static bool conclude(struct transfer *transfer)
{
	struct http_response *response = transfer->response;
	CURLcode result = transfer->result;
	curl_off_t retry_after_s = 0;
	struct curl_header *exact;

	curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &response->status);
	curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &retry_after_s);
	response->retry_after_ms = CLAMP(retry_after_s, 0, G_MAXINT32) * 1000;
	/* Anthropic and OpenAI give it more exactly as well. */
	if (!curl_easy_header(transfer->easy, "retry-after-ms", 0, CURLH_HEADER, -1, &exact))
		response->retry_after_ms =
			CLAMP(g_ascii_strtoll(exact->value, NULL, 10), 0, G_MAXINT32);
	if (transfer->refused)
		return false;
	/* An error's body is only an explanation, so one that is cut short will do. */
	if (result == CURLE_OK || response->status >= 300)
		return true;
	response->network_failed =
		result != CURLE_URL_MALFORMAT && result != CURLE_PEER_FAILED_VERIFICATION;
	if (result == CURLE_ABORTED_BY_CALLBACK)
		return fail(transfer->err, ERR_INTERNAL, "It was silent for too long.");
	return fail(transfer->err, ERR_INTERNAL, "%s.",
		    *transfer->curl_message ? transfer->curl_message : curl_easy_strerror(result));
}

bool http_send(const struct http_request *request, struct wakeup *wakeup,
	       struct http_response *response, struct error *err)
{
	struct transfer transfer = { request,
				     response,
				     wakeup,
				     err,
				     .easy = curl_easy_init(),
				     .deadline_ms = request->deadline_ms };
	/* Or curl would wait a second for leave to send a large body. */
	struct curl_slist *headers = curl_slist_append(NULL, "Expect:");

	for (const char *const *header = request->headers; *header; header++)
		headers = curl_slist_append(headers, *header);
	configure(&transfer, headers);
	perform(&transfer);

	bool ok = conclude(&transfer);

	curl_easy_cleanup(transfer.easy);
	curl_slist_free_all(headers);
	return ok;
}
