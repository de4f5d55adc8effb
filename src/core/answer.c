#include "core/answer.h"

#include <string.h>

#include "core/status.h"
#include "core/tool_call.h"
#include "core/toolset.h"

static struct tool_call *find_call(const GPtrArray *calls, const char *event_id)
{
	for (unsigned i = 0; i < calls->len; i++) {
		struct tool_call *call = calls->pdata[i];

		if (!strcmp(call->event_id.text, event_id))
			return call;
	}
	return NULL;
}

static bool check_edit(const struct thread *thread, const struct tool_call *call,
		       json_object *arguments, struct error *err)
{
	auto_json json_object *agent = NULL;

	if (!thread_load_agent(thread->db, thread->pk, &agent, err))
		return false;
	if (toolset_check_input(json_get(agent, "tools"), call->name, arguments, err))
		return true;
	error_nest_field(err, "input");
	return false;
}

/*
 * The client that runs a custom tool takes its arguments from the call's event, and would run
 * the old ones as soon as it saw them allowed. So the log shows that call as denied, and a new
 * one in its place.
 */
static bool reissue(struct thread *thread, struct tool_call *call, json_object *arguments,
		    struct event *event, struct error *err)
{
	auto_event struct event use = event_new("agent.custom_tool_use", NULL);
	struct event denial = event_new(event->type, event->id.text);

	event_clear(event);
	*event = denial;
	emit_text(event->json, "tool_use_id", call->event_id.text);
	emit_text(event->json, "result", "deny");
	emit_text(event->json, "deny_message", "Replaced by a call with other arguments.");
	emit_tree(event->json, "input", arguments);

	emit_text(use.json, "name", call->name);
	emit_json(use.json, "input", call->input);
	emit_text(use.json, "evaluated_permission", "allow");
	emit_text(use.json, "replaces", call->event_id.text);
	call->event_id = use.id;
	return event_append(thread, event, err) && event_append(thread, &use, err);
}

static bool confirm(struct thread *thread, struct tool_call *call, json_object *input,
		    struct event *event, struct error *err)
{
	const char *reason = json_get_text(input, "deny_message");
	json_object *arguments = json_get(input, "input");

	if (json_text_is(input, "result", "allow")) {
		call->state = call->custom ? CALL_AWAITING : CALL_READY;
	} else {
		call->state = CALL_REFUSED;
		call->refusal = g_strconcat("The user denied this call.", reason ? " " : NULL,
					    reason, NULL);
	}
	if (arguments) {
		if (!check_edit(thread, call, arguments, err))
			return false;
		g_free(call->input);
		call->input = json_to_text(arguments);
		call->edited = true;
	}
	return (arguments && call->custom ? reissue(thread, call, arguments, event, err)
					  : event_append(thread, event, err)) &&
	       tool_call_save(thread, call, err);
}

static bool check_confirmation(json_object *input, struct error *err)
{
	if (json_get(input, "deny_message") && json_text_is(input, "result", "allow"))
		return fail_field(err, "deny_message", "cannot go with the result allow.");
	if (json_get(input, "input") && json_text_is(input, "result", "deny"))
		return fail_field(err, "input", "cannot go with the result deny.");
	return true;
}

bool answer_accept(struct thread *thread, json_object *input, struct event *event, bool *counted,
		   struct error *err)
{
	bool is_result = json_has(input, "custom_tool_use_id");
	const char *id_field = is_result ? "custom_tool_use_id" : "tool_use_id";
	const char *id = json_get_text(input, id_field);
	g_autoptr(GPtrArray) calls = NULL;

	if (!check_confirmation(input, err) || !tool_call_list_open(thread, &calls, err))
		return false;

	struct tool_call *call = find_call(calls, id);
	bool known = call;

	if (!call && !event_is_tool_use(thread, id, &known, err))
		return false;
	if (!known || (call && is_result && !call->custom))
		return fail_field(err, id_field, "is not the id of such a call in this session.");
	if (call && is_result && call->state == CALL_ASKING)
		return fail_field(err, id_field, "names a call that needs a confirmation first.");
	if (!call || call->state != (is_result ? CALL_AWAITING : CALL_ASKING)) {
		event_finish_unstored(event, thread->now_ms);
		return true;
	}

	*counted = true;
	if (!is_result)
		return confirm(thread, call, input, event, err);
	return event_append(thread, event, err) &&
	       tool_call_answer(thread, call, json_get(input, "content"),
				json_get_bool(input, "is_error"), err);
}

bool answer_resume(struct thread *thread, struct run *turn, struct error *err)
{
	g_autoptr(GString) ids = g_string_new(NULL);
	g_autoptr(GPtrArray) calls = NULL;

	if (!tool_call_list_open(thread, &calls, err))
		return false;
	if (tool_call_write_waiting(ids, calls))
		return status_idle(thread,
				   &(struct stop){ "requires_action", .event_ids = ids->str }, err);
	return run_save(thread, turn, RUN_QUEUED, err) && status_run(thread, err);
}

static bool is_revoked(const struct tool_call *call, json_object *old_tools, json_object *tools)
{
	enum policy policy = toolset_policy(tools, call->name, call->custom);
	bool is_barred = policy == POLICY_NEVER || policy == POLICY_DISABLED;
	bool ran_unasked = toolset_policy(old_tools, call->name, call->custom) == POLICY_ALLOW;

	if (call->state == CALL_READY)
		return is_barred || (ran_unasked && policy != POLICY_ALLOW);
	return call->state == CALL_ASKING && is_barred;
}

bool answer_review(struct thread *thread, struct run *turn, json_object *old_tools,
		   json_object *tools, struct error *err)
{
	g_autoptr(GPtrArray) calls = NULL;
	bool waits_for_less = false;

	if (!tool_call_list_open(thread, &calls, err))
		return false;
	for (unsigned i = 0; i < calls->len; i++) {
		struct tool_call *call = calls->pdata[i];

		if (!is_revoked(call, old_tools, tools))
			continue;
		waits_for_less |= call->state == CALL_ASKING;
		call->state = CALL_REFUSED;
		call->refusal =
			g_strdup("The call was not run: its tool's permission has changed.");
		if (!tool_call_save(thread, call, err))
			return false;
	}
	return !waits_for_less || answer_resume(thread, turn, err);
}

enum { PK, ID, STATE, SESSION_ID, THREAD_ID, AGENT_NAME, NAME, CUSTOM, INPUT, CREATED_AT };

#define FROM_WAITING                                                                               \
	" FROM tool_call c INDEXED BY tool_call_waiting CROSS JOIN thread t ON t.pk = c.thread_pk" \
	" CROSS JOIN session s ON s.pk = t.session_pk"                                             \
	" WHERE (c.state = 'asking' OR c.state = 'awaiting')"

static void write_row(GString *out, sqlite3_stmt *row)
{
	bool asking = !strcmp(column_text(row, STATE), "asking");

	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, ID));
	emit_text(out, "type", "pending_call");
	emit_text(out, "awaits", asking ? "user.tool_confirmation" : "user.custom_tool_result");
	emit_text(out, "session_id", column_text(row, SESSION_ID));
	emit_text(out, "session_thread_id", column_text(row, THREAD_ID));
	emit_text(out, "agent_name", column_text(row, AGENT_NAME));
	emit_text(out, "name", column_text(row, NAME));
	emit_bool(out, "custom", column_int(row, CUSTOM));
	emit_json(out, "input", column_text(row, INPUT));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_object_end(out);
}

const struct listing answer_pending_listing = {
	LISTING_SQL("SELECT c.pk, c.event_id, c.state, s.id, t.id, t.agent_name, c.name, c.custom,"
		    " c.input, c.created_at" FROM_WAITING
		    " AND s.project_id = :scope AND s.id = ifnull(:session_id, s.id)",
		    "c.pk"),
	.locate = "SELECT c.pk" FROM_WAITING " AND s.project_id = ?1 AND c.event_id = ?2",
	.oldest_first = true,
	.write_row = write_row,
};
