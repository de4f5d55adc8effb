/*
 * transfer.h - one HTTP request to the server, whose answer is read as it comes.
 *
 * Transfers share connections, and one may be made while another is open. They follow no redirect,
 * and use a proxy only to tunnel https to another machine, so the key goes to the server alone.
 */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* A stream has a comment every 15 s, and the slowest answer waits for a provider. */
enum { TRANSFER_PATIENCE_S = 120 };
/* How long the server may be silent before a transfer fails. */
extern int transfer_patience_s;

struct transfer {
	GString *received; /* of the body; the reader may empty it */
	long status;	   /* 0 until the headers have come */
	bool is_event_stream;
	bool is_over;
	int64_t done_bytes, total_bytes; /* both ways; the total is 0 if unknown */

	void *easy, *form;
	struct curl_slist *headers;
	int result;
	int64_t heard_ms;
};

/* One part of a multipart form, with one of `text`, `path` and `stream`. A form ends with { 0 }. */
struct form_item {
	const char *name;
	const char *text;
	const char *path; /* of a file, which is read as it is sent */
	FILE *stream;
	const char *filename; /* what the server is told; the default is the last part of `path` */
};

/* `body` is JSON text or NULL, and is copied. The caller owns *out. */
bool transfer_start(const char *method, const char *path, const char *body, struct transfer **out,
		    struct error *err);
/* A POST. The items are copied. */
bool transfer_start_form(const char *path, const struct form_item *form, struct transfer **out,
			 struct error *err);
/*
 * Returns when there is news, or after a moment. Fails if the connection does, on a Ctrl-C that is
 * caught, or once the whole of
 * an error from the server is in, with that error's kind, code and message.
 */
bool transfer_advance(struct transfer *transfer, struct error *err);
void transfer_free(struct transfer *transfer);

static inline void drop_transfer(struct transfer **transfer)
{
	transfer_free(*transfer);
}
#define auto_transfer __attribute__((cleanup(drop_transfer)))
