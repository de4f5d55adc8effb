#include "core/tool_call.h"

#include <string.h>

#include "core/event.h"
#include "core/transcript.h"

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

bool tool_call_exists(const struct thread *thread, const char *event_id, bool *out,
		      struct error *err)
{
	static const char sql[] = "SELECT 1 FROM tool_call WHERE thread_pk = ?1 AND event_id = ?2";

	return query_exists(thread->db, sql, ARGS(thread->pk, event_id), out, err);
}

bool tool_call_insert(struct thread *thread, const struct tool_call *call, struct error *err)
{
	static const char sql[] = "INSERT INTO tool_call (thread_pk, event_id, call_id, name,"
				  " custom, state, refusal, input)"
				  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";

	return query_run(thread->db, sql,
			 ARGS(thread->pk, call->event_id.text, call->call_id.text, call->name,
			      call->custom, state_names[call->state], call->refusal, call->input),
			 err);
}

bool tool_call_list_open(const struct thread *thread, GPtrArray **out, struct error *err)
{
	static const char sql[] =
		"SELECT pk, event_id, call_id, state, custom, name, input, refusal"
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
			.input = g_strdup(column_text(stmt, 6)),
			.refusal = g_strdup(column_text(stmt, 7)),
		};

		g_ptr_array_add(calls, g_memdup2(&call, sizeof(call)));
	}
	if (step == QUERY_FAILED)
		return false;
	*out = g_steal_pointer(&calls);
	return true;
}

bool tool_call_save(struct thread *thread, const struct tool_call *call, struct error *err)
{
	static const char sql[] =
		"UPDATE tool_call SET state = ?2, input = ?3, refusal = ?4 WHERE pk = ?1";

	return query_run(thread->db, sql,
			 ARGS(call->pk, state_names[call->state], call->input, call->refusal), err);
}

/* `result` is an object that holds is_error and content. */
static bool close_call(struct thread *thread, struct tool_call *call, const GString *result,
		       struct error *err)
{
	g_autoptr(GString) entry = g_string_new(NULL);

	emit_object(entry, NULL);
	emit_text(entry, "role", "tool");
	emit_text(entry, "call_id", call->call_id.text);
	emit_members(entry, result->str);
	emit_object_end(entry);

	call->state = CALL_DONE;
	g_clear_pointer(&call->input, g_free);
	g_clear_pointer(&call->refusal, g_free);
	return tool_call_save(thread, call, err) && transcript_append(thread, entry->str, err);
}

bool tool_call_finish(struct thread *thread, struct tool_call *call, const char *text,
		      bool is_error, struct error *err)
{
	auto_event struct event event = event_new("agent.tool_result", NULL);
	g_autoptr(GString) result = g_string_new(NULL);

	emit_object(result, NULL);
	emit_bool(result, "is_error", is_error);
	event_write_text(result, text, strlen(text));
	emit_object_end(result);

	emit_text(event.json, "tool_use_id", call->event_id.text);
	emit_members(event.json, result->str);
	return event_append(thread, &event, err) && close_call(thread, call, result, err);
}

bool tool_call_answer(struct thread *thread, struct tool_call *call, json_object *content,
		      bool is_error, struct error *err)
{
	g_autoptr(GString) result = g_string_new(NULL);

	emit_object(result, NULL);
	emit_bool(result, "is_error", is_error);
	emit_tree(result, "content", content);
	emit_object_end(result);
	return close_call(thread, call, result, err);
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
