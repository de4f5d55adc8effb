#include "fcgi/relay/preview.h"

#include "fcgi/relay/frame.h"

void draft_clear(struct draft *draft)
{
	if (draft->text)
		g_string_free(draft->text, true);
	*draft = (struct draft){ 0 };
}

void draft_add(struct draft *draft, const struct live_piece *piece, const char *text, size_t size)
{
	if (piece->after_seq != draft->span_seq) {
		draft_clear(draft);
		draft->span_seq = piece->after_seq;
	}
	if (piece->kind == PREVIEW_THINKING) {
		draft->thinking_id = piece->event_id;
		return;
	}
	/* After a gap, the rest is of no use. */
	if (piece->offset != (draft->text ? draft->text->len : 0))
		return;
	draft->message_id = piece->event_id;
	draft->text = g_string_append_len(draft->text ?: g_string_new(NULL), text, (gssize)size);
}

/* The frames of /messages have the shape of events that were never stored. */
static void begin_turn_frame(GString *out, const char *type, const struct id *message_id)
{
	frame_begin(out, type);
	emit_text(out, "message_id", message_id->text);
	emit_int(out, "seq", 0);
	emit_null(out, "processed_at");
}

static void write_start(GString *out, const char *type, const struct id *id)
{
	frame_begin(out, "event_start");
	emit_object(out, "event");
	emit_text(out, "type", type);
	emit_text(out, "id", id->text);
	emit_object_end(out);
	frame_end(out);
}

static void write_delta(GString *out, const struct id *id, const char *text, size_t size)
{
	frame_begin(out, "event_delta");
	emit_text(out, "event_id", id->text);
	emit_object(out, "delta");
	emit_text(out, "type", "content_delta");
	emit_int(out, "index", 0);
	emit_object(out, "content");
	emit_text(out, "type", "text");
	emit_text_len(out, "text", text, size);
	emit_object_end(out);
	emit_object_end(out);
	frame_end(out);
}

static void show_thinking(struct preview_state *state, const struct stream_grant *grant,
			  const struct id *id, GString *out)
{
	if (grant->previews & PREVIEW_THINKING && !state->thinking_announced)
		write_start(out, "agent.thinking", id);
	state->thinking_announced = true;
}

/* `text` is the message from its beginning. */
static void show_text(struct preview_state *state, const struct stream_grant *grant,
		      const struct id *id, const char *text, size_t size, GString *out)
{
	if (size <= state->sent_bytes)
		return;
	if (!state->sent_bytes && grant->kind == STREAM_TURN) {
		begin_turn_frame(out, "agent.message_stream_start", id);
		frame_end(out);
	} else if (!state->sent_bytes) {
		write_start(out, "agent.message", id);
	}
	if (grant->kind == STREAM_TURN) {
		begin_turn_frame(out, "agent.message_chunk", id);
		emit_text_len(out, "delta", text + state->sent_bytes, size - state->sent_bytes);
		frame_end(out);
	} else {
		write_delta(out, id, text + state->sent_bytes, size - state->sent_bytes);
	}
	state->message_id = *id;
	state->sent_bytes = size;
}

static void close_span(struct preview_state *state, const struct stream_grant *grant, GString *out)
{
	if (state->sent_bytes && grant->kind == STREAM_TURN) {
		begin_turn_frame(out, "agent.message_stream_end", &state->message_id);
		frame_end(out);
	}
	*state = (struct preview_state){ 0 };
}

void preview_write_event(struct preview_state *state, const struct stream_grant *grant,
			 const struct batch *batch, struct batch_entry *entry, GString *out)
{
	if (state->span_seq && entry->cue == CUE_THINKING)
		show_thinking(state, grant, &entry->id, out);
	if (state->span_seq && entry->cue == CUE_MESSAGE && grant->previews & PREVIEW_MESSAGE) {
		json_object *text = batch_message_text(batch, entry);

		show_text(state, grant, &entry->id, json_object_get_string(text),
			  json_object_get_string_len(text), out);
	}

	g_string_append_len(out, batch->frames->str + entry->frame_start,
			    (gssize)(entry->frame_end - entry->frame_start));

	if (entry->cue == CUE_MESSAGE || entry->cue == CUE_SPAN_END)
		close_span(state, grant, out);
	if (entry->cue == CUE_SPAN_START && entry->seq > grant->live_from)
		state->span_seq = entry->seq;
}

void preview_write_draft(struct preview_state *state, const struct stream_grant *grant,
			 const struct draft *draft, GString *out)
{
	if (!state->span_seq || state->span_seq != draft->span_seq)
		return;
	if (*draft->thinking_id.text)
		show_thinking(state, grant, &draft->thinking_id, out);
	if (draft->text && grant->previews & PREVIEW_MESSAGE)
		show_text(state, grant, &draft->message_id, draft->text->str, draft->text->len,
			  out);
}
