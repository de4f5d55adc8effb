#include "fcgi/relay/errand.h"

#include <string.h>

#include "base/json.h"
#include "fcgi/relay/outlet.h"
#include "fcgi/response.h"

enum { READ_BYTES = 65536 };

#define REPEAT_HEADER "X-Accel-Redirect: @repeat\r\n"

/* Counted: the outlet and the pipe each hold a reference until they have closed. */
struct errand {
	struct outlet outlet; /* first, so that its callbacks find the rest */
	uv_pipe_t pipe;
	struct errand_grant grant;
	GString *answer;
};

static void clear(void *errand)
{
	g_string_free(((struct errand *)errand)->answer, true);
}

static void on_outlet_closed(struct outlet *outlet)
{
	g_rc_box_release_full(outlet, clear);
}

static void on_pipe_closed(uv_handle_t *handle)
{
	g_rc_box_release_full(handle->data, clear);
}

/* Leaves only the reply in `answer`. */
static bool take_outcome(GString *answer, bool has_reply, struct error *err)
{
	auto_json json_object *reply = NULL;
	struct errand_outcome outcome;

	if (answer->len >= sizeof(outcome)) {
		memcpy(&outcome, answer->str, sizeof(outcome));
		g_string_erase(answer, 0, sizeof(outcome));
		if (!outcome.ok) {
			*err = outcome.error;
			err->code = err->rule = NULL;
			return false;
		}
		/* A runner that dies while it writes leaves only the start of a reply. */
		if (!has_reply || json_parse(answer->str, answer->len, &reply, err))
			return true;
	}
	return fail_code(err, ERR_UNAVAILABLE, "runner_down",
			 "The job runner stopped before it had an answer. Try again.");
}

static void respond(struct errand *errand)
{
	const char *request_id = errand->grant.request_id.text;
	struct response_head head = { request_id,
				      .headers = errand->grant.repeats ? REPEAT_HEADER : NULL };
	g_autoptr(GString) wire = g_string_new(NULL);
	struct error err;

	if (take_outcome(errand->answer, !errand->grant.repeats, &err))
		response_write(wire, &head, errand->answer);
	else
		response_write_error(wire, request_id, &err, NULL, NULL, errand->grant.official);
	if (outlet_is_ready(&errand->outlet))
		outlet_write(&errand->outlet, wire, true);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
	static char bytes[READ_BYTES];

	*buffer = uv_buf_init(bytes, sizeof(bytes));
}

static void on_read(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer)
{
	struct errand *errand = pipe->data;

	if (size >= 0) {
		g_string_append_len(errand->answer, buffer->base, size);
		return;
	}
	respond(errand);
	uv_close((uv_handle_t *)pipe, on_pipe_closed);
}

void errand_await(uv_loop_t *loop, const struct errand_grant *grant, int connection, int answer)
{
	static const struct outlet_owner owner = { .on_closed = on_outlet_closed };
	struct errand *errand = g_rc_box_new0(struct errand);

	errand->grant = *grant;
	errand->answer = g_string_new(NULL);
	outlet_open(&errand->outlet, loop, connection, &owner);
	uv_pipe_init(loop, &errand->pipe, false);
	errand->pipe.data = g_rc_box_acquire(errand);
	if (uv_pipe_open(&errand->pipe, answer) ||
	    uv_read_start((uv_stream_t *)&errand->pipe, on_allocate, on_read))
		g_error("cannot watch a pipe");
}
