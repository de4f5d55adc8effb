#include "fcgi/relay/batch.h"

#include <string.h>

#include "core/change.h"
#include "core/event.h"

enum { BATCH_SOFT_MAX_BYTES = 128 << 10 };

static enum cue cue_of(const char *type)
{
	static const struct {
		const char *type;
		enum cue cue;
	} cues[] = {
		{ "span.model_request_start", CUE_SPAN_START },
		{ "agent.thinking", CUE_THINKING },
		{ "agent.message", CUE_MESSAGE },
		{ "span.model_request_end", CUE_SPAN_END },
		{ "agent.tool_result", CUE_RESULT },
		{ "session.status_idle", CUE_IDLE },
		{ "session.status_terminated", CUE_FINAL },
		{ "session.deleted", CUE_FINAL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cues); i++) {
		if (!strcmp(type, cues[i].type))
			return cues[i].cue;
	}
	return CUE_NONE;
}

static void clear_entry(void *data)
{
	struct batch_entry *entry = data;

	json_object_put(entry->parsed);
}

void batch_init(struct batch *batch)
{
	*batch = (struct batch){ .after_seq = -1,
				 .frames = g_string_new(NULL),
				 .entries = g_array_new(false, false, sizeof(struct batch_entry)) };
	g_array_set_clear_func(batch->entries, clear_entry);
}

void batch_clear(struct batch *batch)
{
	g_string_free(batch->frames, true);
	g_array_unref(batch->entries);
}

static void add_entry(struct batch *batch, sqlite3_stmt *row)
{
	GString *frames = batch->frames;
	struct batch_entry entry = { .seq = column_int(row, EVENT_SEQ),
				     .cue = cue_of(column_text(row, EVENT_TYPE)),
				     .is_queued = column_int(row, EVENT_IS_QUEUED),
				     .id = id_from(column_text(row, EVENT_ID)),
				     .frame_start = frames->len };

	g_string_append(frames, "id: ");
	emit_int(frames, NULL, entry.seq);
	g_string_append(frames, "\nevent: ");
	g_string_append(frames, column_text(row, EVENT_TYPE));
	g_string_append(frames, "\ndata: ");
	entry.body_start = frames->len;
	g_string_append(frames, column_text(row, EVENT_BODY));
	g_string_append(frames, "\n\n");
	entry.frame_end = frames->len;
	g_array_append_val(batch->entries, entry);
}

bool batch_read(struct batch *batch, struct db *db, int64_t log, int64_t seq, struct error *err)
{
	if (batch->after_seq == seq)
		return true;

	auto_stmt sqlite3_stmt *stmt =
		log > 0 ? event_scan(db, log, seq, err) : change_scan(db, -log, seq, err);
	enum query_step step;

	g_string_truncate(batch->frames, 0);
	g_array_set_size(batch->entries, 0);
	while ((step = query_step(stmt, err)) == QUERY_ROW &&
	       batch->frames->len < BATCH_SOFT_MAX_BYTES)
		add_entry(batch, stmt);
	batch->more = step == QUERY_ROW;
	batch->after_seq = step == QUERY_FAILED ? -1 : seq;
	return step != QUERY_FAILED;
}

static json_object *parse(const struct batch *batch, struct batch_entry *entry)
{
	/* The parser stops at the end of the event, short of the frames that follow. */
	if (!entry->parsed)
		entry->parsed = json_parse_stored(batch->frames->str + entry->body_start);
	return entry->parsed;
}

json_object *batch_message_text(const struct batch *batch, struct batch_entry *entry)
{
	return json_get(json_item(json_get(parse(batch, entry), "content"), 0), "text");
}

bool batch_requires_action(const struct batch *batch, struct batch_entry *entry)
{
	return json_text_is(json_get(parse(batch, entry), "stop_reason"), "type",
			    "requires_action");
}

bool batch_has(const struct batch *batch, enum cue cue, int64_t seq)
{
	for (unsigned i = 0; i < batch->entries->len; i++) {
		const struct batch_entry *entry =
			&g_array_index(batch->entries, struct batch_entry, i);

		if (entry->cue == cue && entry->seq > seq)
			return true;
	}
	return false;
}
