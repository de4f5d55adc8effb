#include "jobs/loop/live.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "core/content.h"
#include "core/notice.h"

void live_on_progress(void *context, const struct reply *reply)
{
	struct live *live = context;
	const GString *text = reply->text;

	if (!live->answering_ms && (text->len || reply_find_part(reply, PART_CALL, -1)))
		live->answering_ms = clock_steady_ms();
	if (reply->has_thinking && !live->thinking_sent) {
		struct live_piece piece = { PREVIEW_THINKING, live->span_seq, live->thinking_id,
					    0 };

		live->thinking_sent = notice_live(live->session_pk, &piece, NULL, 0);
	}
	/* A reply that stays blank never becomes a message, so none may be announced. */
	if (!live->sent_bytes && content_text_is_blank(text->str, text->len))
		return;
	while (live->sent_bytes < text->len) {
		struct live_piece piece = { PREVIEW_MESSAGE, live->span_seq, live->message_id,
					    live->sent_bytes };
		const char *rest = text->str + live->sent_bytes;
		size_t size =
			text_prefix_size(rest, text->len - live->sent_bytes, NOTICE_MAX_TEXT_BYTES);

		if (!notice_live(live->session_pk, &piece, rest, size))
			return;
		live->sent_bytes += size;
	}
}

void live_on_output(void *context, const char *bytes, size_t size)
{
	struct live_output *output = context;
	struct live_piece piece = { PREVIEW_OUTPUT, output->after_seq, output->tool_use_id,
				    output->offset };
	g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
	size_t length = strlen(text);

	notice_live(output->session_pk, &piece, text,
		    text_prefix_size(text, length, NOTICE_MAX_TEXT_BYTES));
	output->offset += length;
}
