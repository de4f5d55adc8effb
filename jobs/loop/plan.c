#include "jobs/loop/plan.h"

#include "core/event.h"
#include "core/input.h"
#include "jobs/loop/record.h"
#include "jobs/toolserver/protocol.h"

enum { MAX_STEPS = 1000 };

#define OUTCOME_UNKNOWN                                                                            \
	"The call was interrupted by a restart of the server, and was not run again. It may or "   \
	"may not have had its effects. The shell is a new one."
#define NOT_RUN "The call was not run, because the turn was interrupted."

void plan_clear(struct plan *plan)
{
	g_clear_pointer(&plan->calls, g_ptr_array_unref);
	*plan = (struct plan){ .action = ACTION_LEAVE };
}

bool plan_take_up(struct ledger *ledger, struct error *err)
{
	if (*ledger->run.span_id.text && !record_no_reply(ledger, &(struct usage){ 0 }, err))
		return false;
	return ledger->run.state == RUN_RUNNING ||
	       run_save(&ledger->thread, &ledger->run, RUN_RUNNING, err);
}

static bool leave(struct ledger *ledger, const struct stop *stop, enum run_state state,
		  struct plan *out, struct error *err)
{
	out->action = ACTION_LEAVE;
	return status_idle(&ledger->thread, stop, err) &&
	       run_save(&ledger->thread, &ledger->run, state, err);
}

static bool give_up(struct ledger *ledger, const char *type, const char *message, struct plan *out,
		    struct error *err)
{
	return record_error(&ledger->thread, type, message, false, err) &&
	       leave(ledger, &(struct stop){ .reason = "retries_exhausted" }, RUN_FAILED, out, err);
}

/* Gives a result to each call that is not going to run, or with `all`, to every one. */
static bool close_calls(struct thread *thread, const GPtrArray *calls, bool all, struct error *err)
{
	for (unsigned i = 0; i < calls->len; i++) {
		struct tool_call *call = calls->pdata[i];
		/* The runner that started it would have recorded its result by now. */
		const char *result = call->state == CALL_STARTED   ? OUTCOME_UNKNOWN
				     : call->state == CALL_REFUSED ? call->refusal
				     : all			   ? NOT_RUN
								   : NULL;

		if (result && !tool_call_finish(thread, call, result, true, err))
			return false;
	}
	return true;
}

static bool apply_interrupt(struct ledger *ledger, struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;
	bool queued;

	if (!event_append_bare(thread, "user.interrupt", ledger->run.interrupt_id.text, err) ||
	    !leave(ledger, &(struct stop){ .reason = "end_turn" }, RUN_CANCELLED, out, err) ||
	    !event_any_queued(thread, &queued, err))
		return false;
	return !queued || ledger->run.holds_input || input_start_turn(thread, err);
}

static bool only_reads(const struct tool_call *call)
{
	const struct builtin *builtin = builtin_find(call->name);

	return builtin && builtin->only_reads;
}

/*
 * Moves the calls that can start now from `calls` to `started`: the first that is ready, and
 * with it the next ones while they all only read. None overtakes one that awaits a confirmation.
 */
static bool start_calls(struct thread *thread, GPtrArray *calls, GPtrArray *started,
			struct error *err)
{
	for (unsigned i = 0; i < calls->len && started->len < MAX_CALLS_IN_FLIGHT;) {
		struct tool_call *call = calls->pdata[i];

		if (call->state == CALL_ASKING)
			break;
		if (call->state != CALL_READY) {
			i++;
			continue;
		}
		if (started->len && !(only_reads(started->pdata[0]) && only_reads(call)))
			break;
		call->state = CALL_STARTED;
		g_ptr_array_add(started, g_ptr_array_steal_index(calls, i));
		if (!tool_call_save(thread, call, err))
			return false;
	}
	return true;
}

static bool plan_request(struct ledger *ledger, struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;

	if (ledger->run.steps >= MAX_STEPS)
		return give_up(
			ledger, "tool_use_limit_reached_error",
			"The turn has made as many model requests as one may. Send a message "
			"to go on.",
			out, err);
	if (thread->status == STATUS_RESCHEDULING && !status_run(thread, err))
		return false;
	if (!record_request(ledger, err))
		return false;
	ledger->run.steps++;
	out->action = ACTION_ASK_MODEL;
	out->span_seq = thread->last_seq;
	return run_save(thread, &ledger->run, RUN_RUNNING, err);
}

bool plan_next(struct ledger *ledger, const struct stop *stop, struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;
	bool interrupted = *ledger->run.interrupt_id.text, has_input = false;
	g_autoptr(GString) waiting = g_string_new(NULL);
	g_autoptr(GPtrArray) calls = NULL;

	if (!tool_call_list_open(thread, &calls, err) ||
	    !close_calls(thread, calls, interrupted, err))
		return false;
	if (interrupted)
		return apply_interrupt(ledger, out, err);

	out->calls = g_ptr_array_new_with_free_func(tool_call_free);
	if (!start_calls(thread, calls, out->calls, err))
		return false;
	if (out->calls->len) {
		out->action = ACTION_RUN_TOOLS;
		return run_save(thread, &ledger->run, RUN_RUNNING, err);
	}
	if (tool_call_write_waiting(waiting, calls))
		return leave(ledger, &(struct stop){ "requires_action", .event_ids = waiting->str },
			     RUN_WAITING, out, err);

	if (!input_take_queued(thread, &has_input, err))
		return false;
	if (stop && !has_input)
		return leave(ledger, stop, RUN_COMPLETED, out, err);
	return plan_request(ledger, out, err);
}

bool plan_after_error(struct ledger *ledger, const char *type, const char *message,
		      int64_t retry_delay_ms, struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;

	if (*ledger->run.interrupt_id.text)
		return plan_next(ledger, NULL, out, err);
	if (retry_delay_ms < 0)
		return give_up(ledger, type, message, out, err);
	out->action = ACTION_BACK_OFF;
	out->delay_ms = retry_delay_ms;
	return record_error(thread, type, message, true, err) && status_reschedule(thread, err) &&
	       run_save(thread, &ledger->run, RUN_RUNNING, err);
}
