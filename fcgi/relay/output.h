/*
 * output.h - what a running command has printed, for the clients that ask to watch it.
 *
 * Only the latest part is kept, so a client that is late or slow skips ahead, which the offsets
 * in its frames show. The call's result is the record.
 */
#pragma once

#include "core/notice.h"

struct output {
	int64_t after_seq;
	struct id tool_use_id;
	size_t offset; /* of `text` within the whole */
	GString *text; /* NULL while no command is printing */
};

void output_add(struct output *output, const struct live_piece *piece, const char *text,
		size_t size);
void output_clear(struct output *output);

/* What one client has been shown. */
struct output_state {
	int64_t after_seq;
	size_t sent_bytes;
	int64_t result_seq; /* of the last result that it was sent */
};

/* Writes what a client whose stream has reached `cursor` lacks. */
void output_write(struct output_state *state, const struct output *output, int64_t cursor,
		  GString *out);
