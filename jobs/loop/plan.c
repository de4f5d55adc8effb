#include "jobs/loop/plan.h"

#include "core/budget.h"
#include "core/event.h"
#include "core/input.h"
#include "jobs/loop/record.h"
#include "jobs/toolserver/protocol.h"

#define OUTCOME_UNKNOWN                                                                            \
	"The call was interrupted by a restart of the server, and was not run again. It may or "   \
	"may not have had its effects."
#define TO_GO_ON "Send a message to go on."
#define NOT_RUN "The call was not run, because the turn ended first."

void plan_clear(struct plan *plan)
{
	g_clear_pointer(&plan->calls, g_ptr_array_unref);
	*plan = (struct plan){ 0 };
}

bool plan_take_up(struct ledger *ledger, int64_t *stalls, struct error *err)
{
	return run_claim(&ledger->thread, &ledger->run, stalls, err) &&
	       (!*ledger->run.span_id.text || record_end(ledger, &bill_unknown, true, err));
}

static bool leave(struct ledger *ledger, const struct stop *stop, enum run_state state,
		  struct plan *out, struct error *err)
{
	out->action = ACTION_LEAVE;
	return status_idle(&ledger->thread, stop, err) &&
	       run_save(&ledger->thread, &ledger->run, state, err);
}

/* Gives a result to each call that is not going to run, or with `all`, to every one. */
static bool close_calls(struct thread *thread, const GPtrArray *calls, bool all, struct error *err)
{
	for (unsigned i = 0; i < calls->len; i++) {
		struct tool_call *call = calls->pdata[i];
		const char *result = all ? NOT_RUN : NULL;

		if (call->state == CALL_REFUSED)
			result = call->refusal;
		/* The runner that started it would have recorded its result by now. */
		if (call->state == CALL_STARTED)
			result = OUTCOME_UNKNOWN;
		if (result && !tool_call_fail(thread, call, result, err))
			return false;
	}
	return true;
}

static bool close_all_calls(struct thread *thread, struct error *err)
{
	g_autoptr(GPtrArray) calls = NULL;

	return tool_call_list_open(thread, &calls, err) && close_calls(thread, calls, true, err);
}

static bool apply_interrupt(struct ledger *ledger, struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;
	bool queued;

	out->is_interrupted = true;
	if (!close_all_calls(thread, err) ||
	    !event_append_bare(thread, "user.interrupt", ledger->run.interrupt_id.text, err) ||
	    !leave(ledger, &(struct stop){ .reason = "end_turn" }, RUN_CANCELLED, out, err) ||
	    !event_any_queued(thread, &queued, err))
		return false;
	return !queued || ledger->run.holds_input || input_start_turn(thread, err);
}

static bool end_in_error(struct ledger *ledger, enum run_state state, const char *type,
			 const char *message, struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;

	/* One that has been accepted is never lost, and may have a message behind it. */
	if (*ledger->run.interrupt_id.text)
		return apply_interrupt(ledger, out, err);
	return close_all_calls(thread, err) && record_error(thread, type, message, false, err) &&
	       run_set_error(thread, &ledger->run, type, err) &&
	       leave(ledger, &(struct stop){ .reason = "retries_exhausted" }, state, out, err);
}

bool plan_give_up(struct ledger *ledger, const char *error_type, const char *message,
		  struct plan *out, struct error *err)
{
	return end_in_error(ledger, RUN_FAILED, error_type, message, out, err);
}

bool plan_back_off(struct ledger *ledger, int64_t delay_ms, struct plan *out, struct error *err)
{
	out->action = ACTION_BACK_OFF;
	out->delay_ms = delay_ms;
	ledger->run.retry_at_ms = ledger->thread.now_ms + delay_ms;
	return status_reschedule(&ledger->thread, err) &&
	       run_save(&ledger->thread, &ledger->run, RUN_RUNNING, err);
}

bool plan_resume_wait(const struct ledger *ledger, struct plan *out)
{
	int64_t left_ms = ledger->run.retry_at_ms - ledger->thread.now_ms;

	if (left_ms <= 0 || ledger->thread.status != STATUS_RESCHEDULING ||
	    *ledger->run.interrupt_id.text)
		return false;
	*out = (struct plan){ ACTION_BACK_OFF, .delay_ms = MIN(left_ms, PLAN_MAX_WAIT_MS) };
	return true;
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
		if (!tool_call_save(thread, call, err) || !tool_call_load_input(thread, call, err))
			return false;
	}
	return true;
}

static bool begin(struct ledger *ledger, enum action action, struct plan *out, struct error *err)
{
	ledger->run.used_sandbox |= action == ACTION_RUN_TOOLS;
	out->action = action;
	out->after_seq = ledger->thread.last_seq;
	return run_save(&ledger->thread, &ledger->run, RUN_RUNNING, err);
}

/* The turn waits, and is looked at again when the budget changes or starts afresh. */
static bool pause_for_budget(struct ledger *ledger, const struct allowance *allowance,
			     struct plan *out, struct error *err)
{
	ledger->run.resume_at_ms = allowance->renewed_at_ms;
	if (ledger->thread.status == STATUS_IDLE) /* it has said so before */
		return run_save(&ledger->thread, &ledger->run, RUN_WAITING, err);
	return leave(ledger, &(struct stop){ .reason = "budget_reached" }, RUN_WAITING, out, err);
}

static bool complete(struct ledger *ledger, struct stop stop, struct plan *out, struct error *err)
{
	struct allowance allowance;

	if (!budget_check(&ledger->thread, &allowance, err))
		return false;
	stop.is_over_budget = *allowance.reached.text && !stop.details;
	return leave(ledger, &stop, RUN_COMPLETED, out, err);
}

static bool plan_request(struct ledger *ledger, const struct rules *rules, struct plan *out,
			 struct error *err)
{
	struct thread *thread = &ledger->thread;
	struct allowance allowance;
	int64_t repeats;

	if (!budget_check(thread, &allowance, err))
		return false;
	if (*allowance.reached.text)
		return pause_for_budget(ledger, &allowance, out, err);
	if (allowance.is_limited && !target_is_priced(rules->target)) {
		g_autofree char *message = g_strdup_printf(TARGET_UNPRICED, rules->target->label);

		return plan_give_up(ledger, "billing_error", message, out, err);
	}
	if (!run_end_round(thread, &ledger->run, &repeats, err))
		return false;
	if (repeats >= rules->max_repeats)
		return plan_give_up(
			ledger, "tool_use_limit_reached_error",
			"The agent keeps making the same calls and getting the same results. " TO_GO_ON,
			out, err);
	if (ledger->run.steps - ledger->run.uncounted_steps >= rules->max_steps)
		return plan_give_up(
			ledger, "tool_use_limit_reached_error",
			"The turn has made as many model requests as one may. " TO_GO_ON, out, err);
	if (thread->status != STATUS_RUNNING && !status_run(thread, err))
		return false;
	ledger->run.steps++;
	return input_take_queued(thread, err) &&
	       record_request(ledger, rules->target->label, err) &&
	       begin(ledger, ACTION_ASK_MODEL, out, err);
}

bool plan_next(struct ledger *ledger, const struct rules *rules, const struct stop *stop,
	       struct plan *out, struct error *err)
{
	struct thread *thread = &ledger->thread;
	g_autoptr(GString) waiting = g_string_new(NULL);
	g_autoptr(GPtrArray) calls = NULL;
	bool has_input = false;

	if (*ledger->run.interrupt_id.text)
		return apply_interrupt(ledger, out, err);
	if (!tool_call_list_open(thread, &calls, err) || !close_calls(thread, calls, false, err) ||
	    (stop && !event_any_queued(thread, &has_input, err)))
		return false;
	if (stop && !has_input)
		return complete(ledger, *stop, out, err);
	if (stop)
		ledger->run.uncounted_steps = ledger->run.steps;
	if (rules->overdue)
		return end_in_error(ledger, RUN_TIMED_OUT, "unknown_error",
				    "The turn has run for as long as one may. " TO_GO_ON, out, err);
	if (rules->pausing)
		return run_save(thread, &ledger->run, RUN_QUEUED, err);

	out->calls = g_ptr_array_new_with_free_func(tool_call_free);
	if (!start_calls(thread, calls, out->calls, err))
		return false;
	if (out->calls->len)
		return begin(ledger, ACTION_RUN_TOOLS, out, err);
	if (tool_call_write_waiting(waiting, calls))
		return leave(ledger, &(struct stop){ "requires_action", .event_ids = waiting->str },
			     RUN_WAITING, out, err);
	return plan_request(ledger, rules, out, err);
}
