#include "jobs/loop/live.h"

#include "core/content.h"
#include "core/notice.h"

/* The most of `text` that fits a notice and ends between characters. */
static size_t piece_size(const char *text, size_t size)
{
	if (size <= NOTICE_MAX_TEXT_BYTES)
		return size;
	return g_utf8_find_prev_char(text, text + NOTICE_MAX_TEXT_BYTES + 1) - text;
}

void live_on_progress(void *context, const struct reply *reply)
{
	struct live *live = context;
	const GString *text = reply->text;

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
		size_t size = piece_size(rest, text->len - live->sent_bytes);

		if (!notice_live(live->session_pk, &piece, rest, size))
			return;
		live->sent_bytes += size;
	}
}
