#include "fcgi/relay/output.h"

#include "base/text.h"
#include "fcgi/relay/frame.h"

enum { KEPT_BYTES = 64 << 10 };

void output_clear(struct output *output)
{
	if (output->text)
		g_string_free(output->text, true);
	*output = (struct output){ 0 };
}

void output_add(struct output *output, const struct live_piece *piece, const char *text,
		size_t size)
{
	if (!output->text || piece->after_seq != output->after_seq ||
	    piece->offset != output->offset + output->text->len) {
		output_clear(output);
		*output = (struct output){ piece->after_seq, piece->event_id, piece->offset,
					   g_string_new(NULL) };
	}

	GString *kept = g_string_append_len(output->text, text, (gssize)size);

	if (kept->len > 2 * KEPT_BYTES) {
		size_t old = text_prefix_size(kept->str, kept->len, kept->len - KEPT_BYTES);

		g_string_erase(kept, 0, (gssize)old);
		output->offset += old;
	}
}

void output_write(struct output_state *state, const struct output *output, int64_t cursor,
		  GString *out)
{
	/* It belongs after the call and before the result. */
	if (!output->text || cursor < output->after_seq || state->result_seq > output->after_seq)
		return;

	size_t from =
		MAX(state->after_seq == output->after_seq ? state->sent_bytes : 0, output->offset);
	size_t end = output->offset + output->text->len;

	if (from >= end)
		return;
	frame_begin(out, "agent.tool_output");
	emit_text(out, "tool_use_id", output->tool_use_id.text);
	emit_int(out, "offset", (int64_t)from);
	emit_text_len(out, "delta", output->text->str + (from - output->offset), end - from);
	frame_end(out);
	state->after_seq = output->after_seq;
	state->sent_bytes = end;
}
