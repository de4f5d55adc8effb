#include "fcgi/serve.h"

#include <errno.h>
#include <fcgiapp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/log.h"
#include "core/stack.h"
#include "fcgi/account.h"
#include "fcgi/dispatch.h"
#include "fcgi/response.h"

enum { READ_BYTES = 16384, KEPT_BUFFER_BYTES = 256 << 10 };

/* nginx has the whole body already, and has bounded its size. */
static bool read_body(FCGX_Stream *in, GString *body)
{
	char part[READ_BYTES];
	int size;

	while ((size = FCGX_GetStr(part, sizeof(part), in)) > 0)
		g_string_append_len(body, part, size);
	return !FCGX_GetError(in);
}

/* A client that has left is nobody's fault, so a failure is not reported. */
static void send_all(int fd, const GString *wire)
{
	for (size_t at = 0; at < wire->len;) {
		ssize_t sent = send(fd, wire->str + at, wire->len - at, MSG_NOSIGNAL);

		if (sent < 0)
			return;
		at += sent;
	}
}

/* nginx takes it all at once, however slow the client is. */
static void send_file(int fd, int file, GString *wire)
{
	char part[READ_BYTES];
	ssize_t size;

	for (off_t at = 0; (size = pread(file, part, sizeof(part), at)) > 0; at += size) {
		response_write_part(g_string_truncate(wire, 0), part, size);
		send_all(fd, wire);
	}
	response_end(g_string_truncate(wire, 0));
	send_all(fd, wire);
}

/* Empties a buffer for the next request, and gives back what a large one made it take. */
static void recycle(GString **buffer)
{
	if ((*buffer)->allocated_len > KEPT_BUFFER_BYTES) {
		g_string_free(*buffer, true);
		*buffer = g_string_new(NULL);
	}
	g_string_truncate(*buffer, 0);
}

struct buffers {
	GString *body, *reply, *wire;
};

static void answer(FCGX_Request *cgi, struct db *db, const struct intake *intake,
		   struct buffers *buffers)
{
	struct request req = { .id = id_generate("req"),
			       .variables = cgi->envp,
			       .raw_body = buffers->body,
			       .reply = buffers->reply,
			       .db = db,
			       .intake = intake,
			       .body_fd = -1,
			       .reply_fd = -1,
			       .route_index = SIZE_MAX,
			       .status = 200 };
	int64_t start_us = g_get_monotonic_time();

	if (read_body(cgi->in, buffers->body)) {
		dispatch(&req, cgi->ipcFd, buffers->wire);
		send_all(cgi->ipcFd, buffers->wire);
		if (req.reply_fd >= 0)
			send_file(cgi->ipcFd, req.reply_fd, buffers->wire);
		account_for(&req, g_get_monotonic_time() - start_us);
	}
	/* Otherwise closing would shut the socket down under the relay, and wait for nginx. */
	FCGX_Detach(cgi);
	FCGX_Free(cgi, true);

	request_clear(&req);
	recycle(&buffers->body);
	recycle(&buffers->reply);
	recycle(&buffers->wire);
}

int serve(const struct intake *intake)
{
	struct buffers buffers = { g_string_new(NULL), g_string_new(NULL), g_string_new(NULL) };
	struct db *db = stack_connect();
	FCGX_Request cgi;
	int result;

	FCGX_Init();
	signal(SIGTERM, SIG_DFL); /* libfcgi's handler would only make its own reads fail */
	FCGX_InitRequest(&cgi, STACK_FD_INBOX, 0);
	while (!(result = FCGX_Accept_r(&cgi))) {
		answer(&cgi, db, intake, &buffers);
		FCGX_InitRequest(&cgi, STACK_FD_INBOX, 0);
	}

	bool is_over = result == -EINVAL || result == -EAGAIN;

	if (!is_over)
		log_error("Cannot accept a request: %s.", g_strerror(-result));
	db_close(db);
	g_string_free(buffers.body, true);
	g_string_free(buffers.reply, true);
	g_string_free(buffers.wire, true);
	return is_over ? EXIT_SUCCESS : EXIT_FAILURE;
}
