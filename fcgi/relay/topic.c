#include "fcgi/relay/topic.h"

#include <string.h>

#include "base/log.h"
#include "core/api_key.h"
#include "core/event.h"
#include "core/fork.h"
#include "core/run.h"
#include "core/session.h"
#include "core/stack.h"
#include "fcgi/relay/outlet.h"
#include "fcgi/relay/output.h"
#include "fcgi/relay/preview.h"
#include "fcgi/response.h"

struct topic {
	int64_t log; /* first, as it is the key in `topics` */
	GQueue subscribers;
	struct draft draft;
	struct output output;
	GList due_link; /* its data is set while the topic is in `due` */
	bool stale;	/* the log has to be read */
};

struct subscriber {
	struct outlet outlet; /* first, so that its callbacks can find the subscriber */
	GList link;
	struct topic *topic;
	struct stream_grant grant;
	struct preview_state preview;
	struct output_state output;
	struct id unread_message; /* the one that a turn's stream is for, while it is queued */
	bool greeted;
};

/* One pass over the topics that are due. */
struct round {
	bool reading; /* a snapshot is open, and all that it holds is on disk */
	GHashTable *admitted_keys;
	GString *frames, *wire;
};

static struct {
	uv_loop_t *loop;
	struct db *db;
	GHashTable *topics;
	GQueue due;
	uv_idle_t pump;
} relay;

static void on_pump(uv_idle_t *idle);

void topics_init(uv_loop_t *loop, struct db *db)
{
	relay.loop = loop;
	relay.db = db;
	relay.topics = g_hash_table_new(g_int64_hash, g_int64_equal);
	uv_idle_init(loop, &relay.pump);
	stack.state->change_topics = 0;
	stack.state->metrics.open_streams = 0;
}

static void make_due(struct topic *topic, bool stale)
{
	topic->stale |= stale;
	if (topic->due_link.data)
		return;
	topic->due_link.data = topic;
	g_queue_push_tail_link(&relay.due, &topic->due_link);
	uv_idle_start(&relay.pump, on_pump);
}

static void on_outlet_ready(struct outlet *outlet)
{
	make_due(((struct subscriber *)outlet)->topic, true);
}

static struct topic *open_topic(int64_t log)
{
	struct topic *topic = g_hash_table_lookup(relay.topics, &log);

	if (topic)
		return topic;
	topic = g_new(struct topic, 1);
	*topic = (struct topic){ .log = log };
	g_hash_table_add(relay.topics, topic);
	stack.state->change_topics += log < 0;
	return topic;
}

/* A draft is kept while nobody listens, for whoever comes before the reply is finished. */
static void close_topic_if_unused(struct topic *topic)
{
	if (topic->subscribers.length || topic->draft.span_seq)
		return;
	if (topic->due_link.data)
		g_queue_unlink(&relay.due, &topic->due_link);
	g_hash_table_remove(relay.topics, topic);
	stack.state->change_topics -= topic->log < 0;
	output_clear(&topic->output);
	g_free(topic);
}

static void on_outlet_closed(struct outlet *outlet)
{
	g_autofree struct subscriber *subscriber = (struct subscriber *)outlet;
	struct topic *topic = subscriber->topic;

	stack.state->metrics.open_streams--;
	g_queue_unlink(&topic->subscribers, &subscriber->link);
	if (!topic->subscribers.length)
		make_due(topic, true);
	close_topic_if_unused(topic);
}

void topic_subscribe(const struct stream_grant *grant, int fd)
{
	static const struct outlet_owner owner = { on_outlet_ready, on_outlet_closed };
	struct topic *topic = open_topic(grant->log);
	struct subscriber *subscriber = g_new(struct subscriber, 1);

	*subscriber = (struct subscriber){ .link.data = subscriber,
					   .topic = topic,
					   .grant = *grant,
					   .preview.span_seq = grant->joined_span_seq };
	stack.state->metrics.open_streams++;
	outlet_open(&subscriber->outlet, relay.loop, fd, &owner);
	g_queue_push_tail_link(&topic->subscribers, &subscriber->link);
	make_due(topic, true);
}

void topic_appended(int64_t log)
{
	struct topic *topic = g_hash_table_lookup(relay.topics, &log);

	if (topic)
		make_due(topic, true);
}

void topic_live(int64_t session_pk, const struct live_piece *piece, const char *text, size_t size)
{
	bool is_output = piece->kind == PREVIEW_OUTPUT;
	struct topic *topic =
		is_output ? g_hash_table_lookup(relay.topics, &session_pk) : open_topic(session_pk);

	if (!topic)
		return;
	if (is_output)
		output_add(&topic->output, piece, text, size);
	else
		draft_add(&topic->draft, piece, text, size);
	if (topic->subscribers.length)
		make_due(topic, false);
}

static void refresh_topic(void *topic, void *same, void *unused)
{
	make_due(topic, true);
}

void topics_refresh(void)
{
	g_hash_table_foreach(relay.topics, refresh_topic, NULL);
}

static void ping_topic(void *key, void *value, void *wire)
{
	const struct topic *topic = value;

	for (GList *link = topic->subscribers.head; link; link = link->next) {
		struct subscriber *subscriber = link->data;

		if (subscriber->greeted && outlet_is_ready(&subscriber->outlet))
			outlet_write(&subscriber->outlet, wire, false);
	}
}

void topics_ping(void)
{
	static const char comment[] = ": ping\n\n";
	g_autoptr(GString) wire = g_string_new(NULL);

	response_write_part(wire, comment, sizeof(comment) - 1);
	g_hash_table_foreach(relay.topics, ping_topic, wire);
}

/* One snapshot and one flush serve the whole round. */
static bool begin_reading(struct round *round, struct error *err)
{
	bool unused;

	if (round->reading)
		return true;
	if (!db_begin_read(relay.db, err))
		return false;
	round->reading = true;
	if (!query_exists(relay.db, "SELECT 1 FROM project", NULL, &unused, err))
		return false;
	db_await_durable(relay.db);
	return true;
}

/* Asked of the snapshot that events are read from, so a revoked key gets no later event. */
static bool check_key(struct round *round, int64_t key_pk, bool *admitted, struct error *err)
{
	*admitted = g_hash_table_contains(round->admitted_keys, GSIZE_TO_POINTER(key_pk));
	if (!*admitted && !api_key_still_admits(relay.db, key_pk, admitted, err))
		return false;
	if (*admitted)
		g_hash_table_add(round->admitted_keys, GSIZE_TO_POINTER(key_pk));
	return true;
}

static bool answer_if_settled(struct subscriber *subscriber, struct round *round, struct error *err)
{
	const char *request_id = subscriber->grant.request_id.text;
	bool finished;

	if (!run_is_finished(relay.db, subscriber->grant.run_pk, &finished, err))
		return false;
	if (!finished)
		return true;
	if (fork_check_outcome(relay.db, subscriber->grant.run_pk, err) &&
	    session_write(relay.db, subscriber->topic->log, round->frames, err))
		response_write(round->wire, &(struct response_head){ .request_id = request_id },
			       round->frames);
	else
		response_write_error(round->wire, request_id, err, NULL, NULL, false);
	outlet_write(&subscriber->outlet, round->wire, true);
	return true;
}

static void write_output(struct subscriber *subscriber, GString *frames)
{
	if (subscriber->grant.previews & PREVIEW_OUTPUT)
		output_write(&subscriber->output, &subscriber->topic->output,
			     subscriber->grant.cursor, frames);
}

/* An idle that comes while the client's message is queued may only end the turn before its own. */
static bool ends_turn(struct subscriber *subscriber, const struct batch *batch, unsigned index)
{
	struct batch_entry *entry = &g_array_index(batch->entries, struct batch_entry, index);
	bool is_latest = index + 1 == batch->entries->len && !batch->more;

	if (entry->is_queued && entry->seq == subscriber->grant.live_from + 1)
		subscriber->unread_message = entry->id;
	else if (!strcmp(entry->id.text, subscriber->unread_message.text))
		subscriber->unread_message = id_from(NULL);
	return entry->cue == CUE_IDLE && (!*subscriber->unread_message.text || is_latest ||
					  batch_requires_action(batch, entry));
}

/* Returns whether the stream ends with these events. */
static bool write_batch(struct subscriber *subscriber, const struct batch *batch, GString *frames)
{
	struct stream_grant *grant = &subscriber->grant;

	for (unsigned i = 0; i < batch->entries->len; i++) {
		struct batch_entry *entry = &g_array_index(batch->entries, struct batch_entry, i);

		if (entry->cue == CUE_RESULT) {
			write_output(subscriber, frames);
			subscriber->output.result_seq = entry->seq;
		}
		preview_write_event(&subscriber->preview, grant, batch, entry, frames);
		grant->cursor = entry->seq;
		if (entry->cue == CUE_FINAL ||
		    (grant->kind == STREAM_TURN && ends_turn(subscriber, batch, i)))
			return true;
	}
	if (batch->more)
		make_due(subscriber->topic, true);
	return grant->log_is_final && !batch->more;
}

/* `batch` is NULL when there is only live text to pass on. */
static bool serve(struct subscriber *subscriber, struct batch *batch, struct round *round,
		  struct error *err)
{
	struct topic *topic = subscriber->topic;
	bool admitted = true, last = false;

	g_string_truncate(round->frames, 0);
	g_string_truncate(round->wire, 0);
	if (batch && !check_key(round, subscriber->grant.key_pk, &admitted, err))
		return false;
	if (!admitted)
		outlet_close(&subscriber->outlet);
	if (!outlet_is_ready(&subscriber->outlet))
		return true;
	if (subscriber->grant.kind == STREAM_SETTLED)
		return !batch || answer_if_settled(subscriber, round, err);

	if (batch) {
		if (!batch_read(batch, relay.db, topic->log, subscriber->grant.cursor, err))
			return false;
		last = write_batch(subscriber, batch, round->frames);
	}
	preview_write_draft(&subscriber->preview, &subscriber->grant, &topic->draft, round->frames);
	write_output(subscriber, round->frames);

	if (!subscriber->greeted)
		response_begin_stream(round->wire, subscriber->grant.request_id.text);
	subscriber->greeted = true;
	response_write_part(round->wire, round->frames->str, round->frames->len);
	if (last)
		response_end(round->wire);
	outlet_write(&subscriber->outlet, round->wire, last);
	return true;
}

static bool drop_finished_draft(struct topic *topic, struct error *err)
{
	int64_t open_seq = 0;
	bool ok = event_find_open_span(relay.db, topic->log, &open_seq, err);

	if (open_seq != topic->draft.span_seq)
		draft_clear(&topic->draft);
	return ok;
}

static bool publish(struct topic *topic, struct round *round, struct error *err)
{
	bool stale = topic->stale, ok = true;
	struct batch batch;

	topic->stale = false;
	if (!topic->subscribers.length)
		return drop_finished_draft(topic, err);
	if (stale && !begin_reading(round, err))
		return false;
	batch_init(&batch);
	for (GList *link = topic->subscribers.head; ok && link; link = link->next)
		ok = serve(link->data, stale ? &batch : NULL, round, err);
	if (batch_has(&batch, CUE_SPAN_END, topic->draft.span_seq))
		draft_clear(&topic->draft);
	if (batch_has(&batch, CUE_RESULT, topic->output.after_seq))
		output_clear(&topic->output);
	batch_clear(&batch);
	return ok;
}

static void close_subscriber(void *subscriber, void *unused)
{
	outlet_close(&((struct subscriber *)subscriber)->outlet);
}

static void on_pump(uv_idle_t *idle)
{
	g_autoptr(GHashTable) admitted_keys = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) frames = g_string_sized_new(4000);
	g_autoptr(GString) wire = g_string_sized_new(4000);
	struct round round = { .admitted_keys = admitted_keys, .frames = frames, .wire = wire };

	/* A topic that makes itself due again waits for the next round. */
	for (unsigned count = relay.due.length; count; count--) {
		GList *link = g_queue_pop_head_link(&relay.due);
		struct topic *topic = g_steal_pointer(&link->data);
		struct error err;

		if (!publish(topic, &round, &err)) {
			/* Its clients can resume from their cursors, which is better than silence.
			 */
			log_error("Cannot publish events: %s", err.message);
			g_queue_foreach(&topic->subscribers, close_subscriber, NULL);
		}
		close_topic_if_unused(topic);
	}
	db_rollback(relay.db);
	if (!relay.due.length)
		uv_idle_stop(idle);
}

void topics_flush(void)
{
	topics_refresh();
	on_pump(&relay.pump);
}
