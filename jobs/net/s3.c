#include "jobs/net/s3.h"

#include <string.h>
#include <unistd.h>

#include "jobs/net/http.h"

enum {
	ATTEMPTS = 3,
	FIRST_BACKOFF_US = 100 * 1000,
	CONNECT_TIMEOUT_S = 10,
	SILENCE_S = 30,
	BUFFER_BYTES = 256 << 10,
};

#define SHA256_OF_NOTHING "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

struct exchange {
	enum { PUT, GET, DELETE } method;
	struct s3 *s3;
	struct blob blob;	  /* to delete, only its name */
	int fd;			  /* to put */
	struct blob_writer *sink; /* to get */
	struct error *err;

	/* Of one attempt. */
	int64_t sent;
	struct sha256_ctx sent_hash;
	bool refused; /* by a callback, which has filled `err` */
	char explanation[HTTP_BODY_START_BYTES];
};

static long status_of(const struct exchange *exchange)
{
	long status = 0;

	curl_easy_getinfo(exchange->s3->easy, CURLINFO_RESPONSE_CODE, &status);
	return status;
}

static bool fail_as_altered(const struct exchange *exchange, const char *where)
{
	return fail(exchange->err, ERR_NOT_FOUND, "The bytes of %s %s are damaged.",
		    exchange->blob.name.text, where);
}

/* Not every store checks the hash that is signed, so the last piece is held back unless we have. */
static size_t on_send(char *buffer, size_t one, size_t room, void *data)
{
	struct exchange *exchange = data;
	const struct blob *blob = &exchange->blob;
	size_t size = MIN((int64_t)room, blob->size - exchange->sent);

	if (!size)
		return 0;
	if (pread(exchange->fd, buffer, size, exchange->sent) == (ssize_t)size) {
		sha256_update(&exchange->sent_hash, size, (const uint8_t *)buffer);
		exchange->sent += (int64_t)size;
		if (exchange->sent < blob->size ||
		    !strcmp(digest_take(&exchange->sent_hash).hex, blob->sha256.hex))
			return size;
	}
	exchange->refused = !fail_as_altered(exchange, "on the server's disk");
	return CURL_READFUNC_ABORT;
}

static size_t on_receive(char *bytes, size_t one, size_t size, void *data)
{
	struct exchange *exchange = data;
	struct blob_writer *sink = exchange->sink;

	if (exchange->method != GET || status_of(exchange) != 200) {
		size_t length = strlen(exchange->explanation);
		size_t kept = MIN(size, sizeof(exchange->explanation) - 1 - length);

		memcpy(exchange->explanation + length, bytes, kept);
		exchange->explanation[length + kept] = '\0';
		return kept; /* less than all ends the transfer */
	}
	exchange->refused = sink->blob.size + (int64_t)size > exchange->blob.size
				    ? !fail_as_altered(exchange, "in the bucket")
				    : !blob_write(sink, bytes, size, exchange->err);
	return exchange->refused ? 0 : size;
}

static int on_progress(void *data, curl_off_t to_get, curl_off_t got, curl_off_t to_put,
		       curl_off_t put)
{
	struct exchange *exchange = data;
	const struct wakeup *wakeup = exchange->s3->wakeup;

	if (wakeup && wakeup->cancelled)
		exchange->refused = !fail(exchange->err, ERR_UNAVAILABLE, "It was interrupted.");
	return exchange->refused;
}

static void configure(struct exchange *exchange)
{
	const struct bucket *bucket = &exchange->s3->bucket;
	g_autofree char *url = g_strconcat(bucket->url, exchange->blob.name.text, NULL);
	g_autofree char *signing = g_strdup_printf("aws:amz:%s:s3", bucket->region);
	CURL *easy = exchange->s3->easy;

	curl_easy_reset(easy);
	http_configure(easy, url, bucket->is_local);
	curl_easy_setopt(easy, CURLOPT_AWS_SIGV4, signing);
	curl_easy_setopt(easy, CURLOPT_USERNAME, bucket->access_key_id);
	curl_easy_setopt(easy, CURLOPT_PASSWORD, bucket->secret_access_key);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_S);
	curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_receive);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
	curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_progress);
	curl_easy_setopt(easy, CURLOPT_XFERINFODATA, exchange);
	curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
	if (exchange->method == DELETE)
		curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, "DELETE");
	if (exchange->method != PUT)
		return;
	curl_easy_setopt(easy, CURLOPT_UPLOAD, 1L);
	curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, (long)BUFFER_BYTES);
	curl_easy_setopt(easy, CURLOPT_INFILESIZE_LARGE, (curl_off_t)exchange->blob.size);
	curl_easy_setopt(easy, CURLOPT_READFUNCTION, on_send);
	curl_easy_setopt(easy, CURLOPT_READDATA, exchange);
}

static CURLcode transfer(struct exchange *exchange)
{
	bool is_put = exchange->method == PUT;
	g_autofree char *hash = g_strconcat(
		"x-amz-content-sha256: ", is_put ? exchange->blob.sha256.hex : SHA256_OF_NOTHING,
		NULL);
	struct curl_slist headers = { .data = hash };

	exchange->sent = 0;
	*exchange->explanation = '\0';
	sha256_init(&exchange->sent_hash);
	configure(exchange);
	curl_easy_setopt(exchange->s3->easy, CURLOPT_HTTPHEADER, &headers);
	return curl_easy_perform(exchange->s3->easy);
}

/* The caller owns it. */
static char *error_element(const struct exchange *exchange, const char *tag)
{
	const char *start = strstr(exchange->explanation, tag);

	start = start ? start + strlen(tag) : "";
	return g_utf8_make_valid(start, (gssize)strcspn(start, "<"));
}

enum verdict { SUCCEEDED, FAILED, MAY_PASS };

/* S3 asks clients to go by its code: a status of 404, say, may be about the bucket. */
static enum verdict judge_refusal(const struct exchange *exchange, long status)
{
	g_autofree char *code = error_element(exchange, "<Code>");
	g_autofree char *message = error_element(exchange, "<Message>");

	if (!strcmp(code, "NoSuchKey")) {
		error_set(exchange->err, ERR_NOT_FOUND, NULL, "The bucket has lost %s.",
			  exchange->blob.name.text);
		return exchange->method == DELETE ? SUCCEEDED : FAILED;
	}
	error_set(exchange->err, ERR_UPSTREAM, NULL, "The store answered %ld%s%s%s%s", status,
		  *code ? " " : "", code, *message ? ": " : ".", message);
	return status >= 500 || status == 408 || status == 429 || !strcmp(code, "RequestTimeout")
		       ? MAY_PASS
		       : FAILED;
}

static enum verdict attempt(struct exchange *exchange)
{
	if (exchange->method == GET) {
		blob_writer_clear(exchange->sink);
		if (!blob_writer_open(exchange->sink, exchange->err))
			return FAILED;
	}

	CURLcode result = transfer(exchange);

	if (exchange->refused)
		return FAILED;
	if (status_of(exchange) >= 300)
		return judge_refusal(exchange, status_of(exchange));
	if (result == CURLE_OK)
		return SUCCEEDED;
	error_set(exchange->err, ERR_UPSTREAM, NULL, "The store cannot be reached: %s.",
		  curl_easy_strerror(result));
	/* After a timeout, whoever is waiting has waited long enough. */
	return result == CURLE_OPERATION_TIMEDOUT ? FAILED : MAY_PASS;
}

static bool perform(struct exchange *exchange)
{
	struct s3 *s3 = exchange->s3;

	s3->easy = s3->easy ?: curl_easy_init();
	for (int count = 1;; count++) {
		enum verdict verdict = attempt(exchange);

		if (verdict != MAY_PASS || count == ATTEMPTS)
			return verdict == SUCCEEDED;
		g_usleep(g_random_int_range(FIRST_BACKOFF_US, FIRST_BACKOFF_US << count));
	}
}

bool s3_put(struct s3 *s3, const struct blob *blob, int fd, struct error *err)
{
	return perform(&(struct exchange){ PUT, s3, *blob, .fd = fd, .err = err });
}

bool s3_get(struct s3 *s3, const struct blob *blob, struct blob_writer *out, struct error *err)
{
	struct exchange exchange = { GET, s3, *blob, .sink = out, .err = err };

	return perform(&exchange) && blob_writer_finish(out, err) &&
	       (!strcmp(out->blob.sha256.hex, blob->sha256.hex) ||
		fail_as_altered(&exchange, "in the bucket"));
}

bool s3_delete(struct s3 *s3, const char *name, struct error *err)
{
	return perform(&(struct exchange){ DELETE, s3, .blob.name = id_from(name), .err = err });
}

void s3_clear(struct s3 *s3)
{
	curl_easy_cleanup(g_steal_pointer(&s3->easy));
	bucket_clear(&s3->bucket);
}
