#include <string.h>

#include "base/sse.h"
#include "core/event.h"
#include "fcgi/relay/preview.h"
#include "tests/unit/unit.h"

struct client {
	struct stream_grant grant;
	struct preview_state state;
	GString *frames;
	GString *text; /* what its previews add up to */
	int starts;
};

static bool read_frame(void *context, const char *data, size_t size, struct error *err)
{
	auto_json json_object *event = json_parse_stored(data);
	struct client *client = context;

	client->starts += json_text_is(event, "type", "event_start") ||
			  json_text_is(event, "type", "agent.message_stream_start");
	json_append_text(client->text, event, "delta");
	json_append_text(client->text, json_get(json_get(event, "delta"), "content"), "text");
	g_assert_cmpint(client->starts, ==, client->starts || client->text->len);
	return true;
}

static void publish(struct client *client, int64_t seq, enum cue cue, const GString *text)
{
	struct batch_entry entry = { .seq = seq, .cue = cue, .id = id_from("sevt_1") };
	struct batch batch;

	batch_init(&batch);
	emit_object(batch.frames, NULL);
	event_write_text(batch.frames, text->str, text->len);
	emit_object_end(batch.frames);
	g_array_append_val(batch.entries, entry);
	preview_write_event(&client->state, &client->grant, &batch,
			    &g_array_index(batch.entries, struct batch_entry, 0), client->frames);
	batch_clear(&batch);
}

/* Pieces get lost, the client is slow, and the log may overtake what is still on its way. */
static void play_reply(struct client *client, GString *text, bool completes)
{
	GString *pieces[8];
	struct draft draft = { 0 };
	int end = unit_random(G_N_ELEMENTS(pieces));
	size_t offset = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
		pieces[i] = g_string_new("x");
		unit_random_text(pieces[i], 4);
		g_string_append(text, pieces[i]->str);
	}
	publish(client, 1, CUE_SPAN_START, text);
	for (int i = 0; i < (int)G_N_ELEMENTS(pieces); i++) {
		struct live_piece piece = { PREVIEW_MESSAGE, 1, id_from("sevt_1"), offset };

		if (unit_random(8))
			draft_add(&draft, &piece, pieces[i]->str, pieces[i]->len);
		if (unit_random(2))
			preview_write_draft(&client->state, &client->grant, &draft, client->frames);
		if (i == end)
			publish(client, 2, completes ? CUE_MESSAGE : CUE_SPAN_END, text);
		offset += pieces[i]->len;
		g_string_free(pieces[i], true);
	}
	draft_clear(&draft);
}

TEST(preview, adds_up_to_the_message_or_to_a_prefix_if_there_is_none)
{
	for (int round = 0; round < 3000; round++) {
		g_autoptr(GString) frames = g_string_new(NULL);
		g_autoptr(GString) seen = g_string_new(NULL);
		g_autoptr(GString) text = g_string_new(NULL);
		struct client client = { .grant = { .kind = round % 2 ? STREAM_TURN : STREAM_EVENTS,
						    .previews = PREVIEW_MESSAGE },
					 .frames = frames,
					 .text = seen };
		bool completes = unit_random(2);
		struct sse_parser parser;
		struct error err;

		play_reply(&client, text, completes);
		sse_parser_init(&parser, read_frame, &client);
		g_assert_true(sse_parser_feed(&parser, frames->str, frames->len, &err));
		sse_parser_clear(&parser);
		g_assert_true(g_str_has_prefix(text->str, seen->str));
		g_assert_true(!completes || seen->len == text->len);
	}
}
