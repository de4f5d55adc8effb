/*
 * http.h - requests to the operator's own endpoints, such as model providers.
 *
 * All transfers share one I/O thread and its connections, behind a call that blocks. If
 * SSL_CERT_FILE is set, the authorities in that file are trusted.
 */
#pragma once

#include <curl/curl.h>

#include "base/error.h"
#include "jobs/wakeup.h"

struct http_request {
	const char *url;
	bool bypass_proxy;	    /* that the environment names */
	const char *const *headers; /* "Name: value", ending with NULL */
	const GString *body;	    /* to POST, or NULL to GET */
	int64_t deadline_ms;	    /* in steady time */

	/*
	 * These two run on the I/O thread while the caller is blocked, and must not block. on_data
	 * gets the body of a successful response, and ends the transfer by failing; on_lull comes
	 * when all that has arrived so far has been passed to it, and returns the new deadline.
	 */
	bool (*on_data)(void *context, const char *bytes, size_t size, struct error *err);
	int64_t (*on_lull)(void *context);
	void *context;
};

enum { HTTP_BODY_START_BYTES = 2048 };

struct http_response {
	long status; /* 0 if none came */
	int64_t retry_after_ms;
	GString *body_start; /* the caller's; gets enough of the body to explain a failure */
	bool network_failed; /* in a way that may pass */
};

void http_init(void);
/* What every request has in common, for one that cannot share the I/O thread. */
void http_configure(CURL *easy, const char *url, bool bypass_proxy);
/* Succeeds if a whole response came, of any status. Fails at once when cancelled. */
bool http_send(const struct http_request *request, struct wakeup *wakeup,
	       struct http_response *response, struct error *err);
