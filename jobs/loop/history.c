#include "jobs/loop/history.h"

#include "base/lock.h"
#include "core/content.h"
#include "core/transcript.h"

enum { CACHE_MAX_BYTES = 64 << 20 };

static struct {
	GMutex lock;
	GHashTable *by_thread;
	GQueue by_age; /* the least recently used first */
	size_t bytes;
} cache;

static size_t weight(const struct history *history)
{
	return sizeof(*history) + history->conversation.messages->allocated_len +
	       history->conversation.system->allocated_len;
}

static void history_free(struct history *history)
{
	if (!history)
		return;
	g_string_free(history->conversation.messages, true);
	g_string_free(history->conversation.system, true);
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
		cache.bytes -= weight(history);
	}
	return history;
}

struct history *history_take(int64_t thread_pk, const struct wire *wire)
{
	LOCK_SCOPE(&cache.lock);
	struct history *history = evict(thread_pk);

	if (history && history->wire == wire)
		return history;
	history_free(history);
	history = g_new(struct history, 1);
	*history = (struct history){
		.thread_pk = thread_pk,
		.wire = wire,
		.conversation = { .messages = g_string_new("["), .system = g_string_new(NULL) },
		.link.data = history,
	};
	return history;
}

void history_give_back(struct history *history)
{
	LOCK_SCOPE(&cache.lock);

	g_hash_table_add(cache.by_thread, history);
	g_queue_push_tail_link(&cache.by_age, &history->link);
	cache.bytes += weight(history);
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

bool history_catch_up(struct history *history, struct db *db, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt =
		transcript_scan(db, history->thread_pk, history->last_pk, err);
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		auto_json json_object *entry =
			json_parse_stored(column_text(stmt, TRANSCRIPT_ENTRY));

		/* Not every provider takes a system message in mid-conversation. */
		if (json_text_is(entry, "role", "system"))
			content_append_text(history->conversation.system,
					    json_get(entry, "content"));
		else
			history->wire->add_entry(&history->conversation, entry);
		history->last_pk = column_int(stmt, TRANSCRIPT_PK);
	}
	return step == QUERY_DONE;
}
