#include "jobs/loop/history.h"

#include <string.h>

#include "base/emit.h"
#include "base/lock.h"
#include "core/content.h"
#include "core/transcript.h"

enum { CACHE_MAX_BYTES = 64 << 20, TOKENS_PER_MEDIUM = 1600 };

#define SUMMARY_PREFACE "The conversation so far was too long to keep. This is a summary of it:\n\n"
#define MEDIA_LEFT_OUT "[An image or a document is left out here: the provider refused one.]"

static struct {
	GMutex lock;
	GHashTable *by_thread;
	GQueue by_age; /* the least recently used first */
	size_t bytes;
} cache;

static size_t footprint(const struct history *history)
{
	return sizeof(*history) + conversation_footprint(&history->conversation);
}

static void history_free(struct history *history)
{
	if (!history)
		return;
	conversation_clear(&history->conversation);
	context_clear(&history->context);
	g_free(history->model);
	g_free(history);
}

/* The caller holds the lock. */
static struct history *evict(int64_t thread_pk)
{
	struct history *history;

	cache.by_thread = cache.by_thread ?: g_hash_table_new(g_int64_hash, g_int64_equal);
	history = g_hash_table_lookup(cache.by_thread, &thread_pk);
	if (history) {
		g_hash_table_remove(cache.by_thread, history);
		g_queue_unlink(&cache.by_age, &history->link);
		cache.bytes -= footprint(history);
	}
	return history;
}

struct history *history_take(int64_t thread_pk)
{
	LOCK_SCOPE(&cache.lock);
	struct history *history = evict(thread_pk);

	if (history)
		return history;
	history = g_new(struct history, 1);
	*history = (struct history){ .thread_pk = thread_pk, .link.data = history };
	conversation_init(&history->conversation);
	return history;
}

void history_give_back(struct history *history)
{
	history_try_without(history, 0);
	/* It would push out all the others. */
	if (footprint(history) > CACHE_MAX_BYTES / 2)
		history_reset(history);

	LOCK_SCOPE(&cache.lock);
	g_hash_table_add(cache.by_thread, history);
	g_queue_push_tail_link(&cache.by_age, &history->link);
	cache.bytes += footprint(history);
	while (cache.bytes > CACHE_MAX_BYTES) {
		const struct history *oldest = g_queue_peek_head(&cache.by_age);

		history_free(evict(oldest->thread_pk));
	}
}

void history_forget(int64_t thread_pk)
{
	LOCK_SCOPE(&cache.lock);

	history_free(evict(thread_pk));
}

void history_reset(struct history *history)
{
	conversation_clear(&history->conversation);
	conversation_init(&history->conversation);
	context_clear(&history->context);
	history->last_pk = history->tokens = history->token_correction = history->output_tokens = 0;
	history->has_media = history->has_opaque = false;
}

void history_aim(struct history *history, const struct wire *wire, const char *model)
{
	if (history->wire == wire && !g_strcmp0(history->model, model))
		return;
	history_reset(history);
	g_free(history->model);
	history->model = g_strdup(model);
	history->wire = wire;
	history->window_tokens = history->on_trial = 0;
}

void history_try_without(struct history *history, unsigned suspects)
{
	if (history->on_trial != suspects)
		history_reset(history);
	history->on_trial = suspects;
}

int64_t history_weigh(json_object *entry, size_t size)
{
	int64_t media_count = 0;

	json_each(block, json_get(entry, "content")) {
		if (!content_block_is_media(block))
			continue;
		size -= json_object_get_string_len(json_get(json_get(block, "source"), "data"));
		media_count++;
	}
	return (int64_t)size / BYTES_PER_TOKEN + media_count * TOKENS_PER_MEDIUM;
}

/* Takes out what the provider has refused, and notes what it might yet refuse. */
static void screen(struct history *history, json_object *content, int64_t pk)
{
	json_each(block, content) {
		/* What one model has signed or encrypted means nothing to another. */
		if (!json_text_is(json_get(block, "opaque"), "model", history->model) ||
		    pk <= history->context.no_opaque_pk || history->on_trial & SUSPECT_OPAQUE)
			json_object_object_del(block, "opaque");
		history->has_opaque |= wire_opaque(history->wire, block) != NULL;
		if (!content_block_is_media(block))
			continue;
		if (pk > history->context.no_media_pk && !(history->on_trial & SUSPECT_MEDIA))
			history->has_media = true;
		else
			json_object_array_put_idx(content, block_index,
						  content_new_text(MEDIA_LEFT_OUT));
	}
}

static void add_entry(struct history *history, const char *text, int64_t pk)
{
	auto_json json_object *entry = json_parse_stored(text);
	json_object *content = json_get(entry, "content");

	history->last_pk = pk;
	/* Not every provider takes a system message in mid-conversation. */
	if (json_text_is(entry, "role", "system")) {
		content_append_text(history->conversation.system, content);
		return;
	}
	history->tokens += history_weigh(entry, strlen(text));
	screen(history, content, pk);
	history->wire->add_entry(&history->conversation, entry);
}

static void add_summary(struct history *history)
{
	const struct context *context = &history->context;
	g_autofree char *text = g_strconcat(SUMMARY_PREFACE, context->summary, NULL);
	g_autoptr(GString) entry = g_string_new("{\"role\":\"user\",\"content\":[");

	content_write_text(entry, text, strlen(text));
	g_string_append(entry, "]}");
	add_entry(history, entry->str, context->summarised_pk);
	g_string_append(history->conversation.system, context->system);
}

bool history_catch_up(struct history *history, struct db *db, struct error *err)
{
	if (!history->last_pk) {
		if (!context_load(db, history->thread_pk, &history->context, err))
			return false;
		if (history->context.summary)
			add_summary(history);
	}

	auto_stmt sqlite3_stmt *stmt =
		transcript_scan(db, history->thread_pk, history->last_pk, err);
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW)
		add_entry(history, column_text(stmt, TRANSCRIPT_ENTRY),
			  column_int(stmt, TRANSCRIPT_PK));
	return step == QUERY_DONE;
}
