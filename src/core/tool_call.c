#include "core/tool_call.h"

#include <string.h>

#include "base/text.h"
#include "core/attachment.h"
#include "core/content.h"
#include "core/event.h"
#include "core/run.h"
#include "core/transcript.h"

/* Of the text that a client sends as a result. Its event keeps all of it. */
enum { MAX_SHOWN_RESULT_BYTES = 110000 };

static const char *const state_names[] = { "ready",   "asking", "awaiting", "started",
					   "refused", "done",	NULL };

void tool_call_free(void *call)
{
	struct tool_call *owned = call;

	g_free(owned->name);
	g_free(owned->input);
	g_free(owned->refusal);
	g_free(owned);
}

bool tool_call_id_is_taken(const struct thread *thread, const char *call_id, bool *out,
			   struct error *err)
{
	static const char sql[] = "SELECT 1 FROM tool_call WHERE thread_pk = ?1 AND call_id = ?2";

	return query_exists(thread->db, sql, ARGS(thread->pk, call_id), out, err);
}

bool tool_call_insert(struct thread *thread, const struct tool_call *call, struct error *err)
{
	static const char sql[] = "INSERT INTO tool_call (thread_pk, event_id, call_id, name,"
				  " custom, state, refusal, input, created_at, seq)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";

	return query_run(thread->db, sql,
			 ARGS(thread->pk, call->event_id.text, call->call_id.text, call->name,
			      call->custom, state_names[call->state], call->refusal, call->input,
			      thread->now_ms, thread->last_seq),
			 err);
}

bool tool_call_list_open(const struct thread *thread, GPtrArray **out, struct error *err)
{
	static const char sql[] =
		"SELECT pk, event_id, call_id, state, custom, name, refusal, edited"
		" FROM tool_call INDEXED BY tool_call_open"
		" WHERE thread_pk = ?1 AND state != 'done' ORDER BY pk";
	auto_stmt sqlite3_stmt *stmt = query_start(thread->db, sql, ARGS(thread->pk), err);
	g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(tool_call_free);
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		struct tool_call call = {
			.pk = column_int(stmt, 0),
			.event_id = id_from(column_text(stmt, 1)),
			.call_id = id_from(column_text(stmt, 2)),
			.state = column_choice(stmt, 3, state_names),
			.custom = column_int(stmt, 4),
			.name = g_strdup(column_text(stmt, 5)),

			.refusal = g_strdup(column_text(stmt, 6)),
			.edited = column_int(stmt, 7),
		};

		g_ptr_array_add(calls, g_memdup2(&call, sizeof(call)));
	}
	if (step == QUERY_FAILED)
		return false;
	*out = g_steal_pointer(&calls);
	return true;
}

bool tool_call_load_input(const struct thread *thread, struct tool_call *call, struct error *err)
{
	if (call->input)
		return true;

	auto_stmt sqlite3_stmt *stmt = query_start(
		thread->db, "SELECT input FROM tool_call WHERE pk = ?1", ARGS(call->pk), err);

	if (!query_find(stmt, "call", call->event_id.text, err))
		return false;
	call->input = g_strdup(column_text(stmt, 0));
	return true;
}

bool tool_call_save(struct thread *thread, const struct tool_call *call, struct error *err)
{
	static const char sql[] =
		"UPDATE tool_call SET state = ?2, event_id = ?3, edited = ?4,"
		" input = iif(?2 = 'done', NULL, ifnull(?5, input)), refusal = iif(?2 = 'done', NULL, ?6) WHERE pk = ?1";

	return query_run(thread->db, sql,
			 ARGS(call->pk, state_names[call->state], call->event_id.text, call->edited,
			      call->input, call->refusal),
			 err);
}

/* `blocks` are the items of a JSON array, without its brackets. */
static bool close_call(struct thread *thread, struct tool_call *call, const char *blocks,
		       bool is_error, struct error *err)
{
	if (!tool_call_load_input(thread, call, err))
		return false;

	uint32_t fingerprint =
		(g_str_hash(call->name) ^ g_str_hash(call->input)) * 31 + g_str_hash(blocks);
	g_autoptr(GString) entry = g_string_new(NULL);

	emit_object(entry, NULL);
	emit_text(entry, "role", "tool");
	emit_text(entry, "call_id", call->call_id.text);
	emit_bool(entry, "is_error", is_error);
	emit_array(entry, "content");
	if (call->edited) {
		g_autofree char *note =
			g_strconcat("The user changed the arguments to ", call->input, NULL);

		content_write_text(entry, note, strlen(note));
	}
	if (*blocks)
		emit_json(entry, NULL, blocks);
	emit_array_end(entry);
	emit_object_end(entry);

	call->state = CALL_DONE;
	return tool_call_save(thread, call, err) && transcript_append(thread, entry->str, err) &&
	       run_note_call(thread, fingerprint, err);
}

bool tool_call_finish(struct thread *thread, struct tool_call *call, const char *block,
		      bool is_error, struct error *err)
{
	auto_event struct event event = event_new("agent.tool_result", NULL);

	emit_text(event.json, "tool_use_id", call->event_id.text);
	emit_bool(event.json, "is_error", is_error);
	emit_array(event.json, "content");
	emit_json(event.json, NULL, block);
	emit_array_end(event.json);
	return event_append(thread, &event, err) && close_call(thread, call, block, is_error, err);
}

bool tool_call_fail(struct thread *thread, struct tool_call *call, const char *reason,
		    struct error *err)
{
	g_autoptr(GString) block = g_string_new(NULL);

	content_write_text(block, reason, strlen(reason));
	return tool_call_finish(thread, call, block->str, true, err);
}

bool tool_call_answer(struct thread *thread, struct tool_call *call, json_object *content,
		      bool is_error, struct error *err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GString) shown = g_string_new(NULL);
	g_autoptr(GString) blocks = g_string_new(NULL);
	auto_json json_object *beside_text = json_object_new_array();

	content_append_text(text, content);
	text_append_clipped(shown, text->str, text->len, MAX_SHOWN_RESULT_BYTES);
	if (shown->len)
		content_write_text(blocks, shown->str, shown->len);
	json_each(block, content) {
		if (content_block_is_media(block) || attachment_id(block))
			json_object_array_add(beside_text, json_object_get(block));
	}
	return attachment_write_blocks(thread, beside_text, blocks, err) &&
	       close_call(thread, call, blocks->str, is_error, err);
}

unsigned tool_call_write_waiting(GString *out, const GPtrArray *calls)
{
	unsigned count = 0;

	emit_array(out, NULL);
	for (unsigned i = 0; i < calls->len; i++) {
		const struct tool_call *call = calls->pdata[i];

		if (call->state == CALL_ASKING || call->state == CALL_AWAITING) {
			emit_text(out, NULL, call->event_id.text);
			count++;
		}
	}
	emit_array_end(out);
	return count;
}
