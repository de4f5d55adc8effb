/*
 * preview.h - what one client has been shown of a reply that is still being written.
 *
 * The pieces that a client gets always add up to a prefix of the final text, and to all of it
 * if the reply is completed: what live text did not bring is taken from the stored message.
 */
#pragma once

#include "core/notice.h"
#include "fcgi/relay/batch.h"

/* As much of a session's current reply as has reached the relay. */
struct draft {
	int64_t span_seq;
	struct id thinking_id, message_id; /* empty until they begin */
	GString *text;			   /* NULL until there is some */
};

void draft_add(struct draft *draft, const struct live_piece *piece, const char *text, size_t size);
void draft_clear(struct draft *draft);

struct preview_state {
	int64_t span_seq;     /* the open request whose start the client has seen, or 0 */
	struct id message_id; /* that was announced and is not finished, or empty */
	size_t sent_bytes;
	bool thinking_announced;
};

/* Writes the frame of a stored event, with the preview frames that belong around it. */
void preview_write_event(struct preview_state *state, const struct stream_grant *grant,
			 const struct batch *batch, struct batch_entry *entry, GString *out);
/* Writes what the draft has and the client lacks. */
void preview_write_draft(struct preview_state *state, const struct stream_grant *grant,
			 const struct draft *draft, GString *out);
