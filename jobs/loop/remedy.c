#include "jobs/loop/remedy.h"

#include "base/log.h"
#include "jobs/loop/ask.h"
#include "jobs/loop/chain.h"
#include "jobs/loop/record.h"

enum {
	FIRST_RETRY_DELAY_MS = 500,
	MAX_RETRY_DELAY_MS = 30000,
	MAX_OVERFLOWS = 3,
	MIN_WINDOW_TOKENS = 2000,
	MIN_OUTPUT_TOKENS = 1000,
};

#define REQUEST_FAILED "model_request_failed_error"
#define MEDIA_REJECTED "media_rejected_error"
#define TOO_LONG "compaction_limit_reached_error"

struct remedy {
	const struct reply *reply;
	const char *error_type; /* NULL if the client need not hear of it */
	const char *message;
	enum { GIVE_UP, WAIT, GO_ON } course;
	int64_t delay_ms;
	struct bill bill;
	struct context context; /* borrows from the history */
	bool changes_context;
	unsigned trial; /* the suspects to leave out next, or 0 */
};

/* The wait doubles each time, with jitter so that sessions do not come back in step. */
static void wait_and_retry(struct turn *turn, const char *error_type, struct remedy *remedy)
{
	int64_t asked_ms = remedy->reply->retry_after_ms;
	int32_t own_ms = MIN(FIRST_RETRY_DELAY_MS << MIN(turn->failures, 10), MAX_RETRY_DELAY_MS);

	remedy->error_type = error_type;
	remedy->delay_ms = asked_ms ?: g_random_int_range(own_ms * 3 / 4, own_ms);
	if (++turn->failures < turn->limits.model_attempts && asked_ms <= PLAN_MAX_WAIT_MS)
		remedy->course = WAIT;
}

static void leave_out(const struct history *history, int64_t *mark, struct remedy *remedy)
{
	*mark = history->last_pk;
	remedy->changes_context = true;
	remedy->course = GO_ON;
}

static void leave_out_media(const struct history *history, struct remedy *remedy)
{
	if (!history->has_media)
		return;
	remedy->error_type = MEDIA_REJECTED;
	leave_out(history, &remedy->context.no_media_pk, remedy);
}

static void shrink_history(struct turn *turn, struct remedy *remedy)
{
	struct history *history = turn->history;
	int64_t tokens = MIN(ask_request_tokens(turn) * 9 / 10, ask_window_tokens(turn));

	remedy->error_type = TOO_LONG;
	if (++turn->overflows > MAX_OVERFLOWS)
		return;
	if (history->has_media && turn->overflows > 1) {
		leave_out_media(history, remedy);
		return;
	}
	/* What media weigh is unknown, so a request with them teaches nothing of the window. */
	if (!history->has_media)
		history->window_tokens = MAX(tokens, MIN_WINDOW_TOKENS);
	turn->must_compact = true;
	remedy->error_type = NULL;
	remedy->course = GO_ON;
}

static void shrink_output(struct turn *turn, struct remedy *remedy)
{
	int64_t tokens = turn->history->output_tokens ?: turn->target->max_output_tokens ?: WIRE_DEFAULT_OUTPUT_TOKENS;

	if (tokens / 2 < MIN_OUTPUT_TOKENS) {
		shrink_history(turn, remedy);
		return;
	}
	turn->history->output_tokens = tokens / 2;
	remedy->error_type = NULL;
	remedy->course = GO_ON;
}

/* A refusal that names no cause we know may yet be for something that can be left out. */
static void try_without_suspects(struct turn *turn, struct remedy *remedy)
{
	const struct history *history = turn->history;
	unsigned next = history->on_trial + 1;

	turn->suspects |= (history->has_media ? SUSPECT_MEDIA : 0) |
			  (history->has_opaque ? SUSPECT_OPAQUE : 0);
	while (next <= turn->suspects && next & ~turn->suspects)
		next++;
	if (next > turn->suspects)
		return;
	remedy->trial = next;
	remedy->error_type = NULL;
	remedy->course = GO_ON;
}

static void prescribe(struct turn *turn, struct remedy *remedy)
{
	const struct history *history = turn->history;

	switch (remedy->reply->fault) {
	case FAULT_TRANSIENT:
		wait_and_retry(turn, REQUEST_FAILED, remedy);
		break;
	case FAULT_OVERLOADED:
		wait_and_retry(turn, "model_overloaded_error", remedy);
		break;
	case FAULT_RATE_LIMITED:
		wait_and_retry(turn, "model_rate_limited_error", remedy);
		break;
	case FAULT_BILLING:
		remedy->error_type = "billing_error";
		break;
	case FAULT_TOO_LONG:
		shrink_history(turn, remedy);
		break;
	case FAULT_OUTPUT_TOO_LONG:
		shrink_output(turn, remedy);
		break;
	case FAULT_MEDIA:
		leave_out_media(history, remedy);
		break;
	case FAULT_THINKING:
		if (history->has_opaque)
			leave_out(history, &remedy->context.no_opaque_pk, remedy);
		break;
	case FAULT_UNEXPLAINED:
		try_without_suspects(turn, remedy);
		break;
	case FAULT_PERMANENT:
		break;
	}
}

static bool record_remedy(struct turn *turn, struct ledger *ledger, const void *outcome,
			  struct plan *next, struct error *err)
{
	const struct remedy *remedy = outcome;
	struct thread *thread = &ledger->thread;

	ledger->run.uncounted_steps++;
	if (!record_end(ledger, &remedy->bill, true, err))
		return false;
	/* Then the request was most likely cut by us, and the turn is ending in any case. */
	if (*ledger->run.interrupt_id.text || step_rules(turn).overdue)
		return step_plan(turn, ledger, NULL, next, err);

	if (!run_add_progress(thread, &ledger->run,
			      &(struct run_progress){ .request_failed = true }, err))
		return false;
	if (remedy->course == GIVE_UP)
		return plan_give_up(ledger, remedy->error_type, remedy->message, next, err);
	if (remedy->error_type &&
	    !record_error(thread, remedy->error_type, remedy->message, true, err))
		return false;
	if (remedy->course == WAIT)
		return plan_back_off(ledger, remedy->delay_ms, next, err);
	return (!remedy->changes_context || context_save(thread, &remedy->context, err)) &&
	       step_plan(turn, ledger, NULL, next, err);
}

/* As against the request's, which another model would most likely refuse too. */
static bool is_providers_fault(enum fault fault)
{
	return fault == FAULT_PERMANENT || fault == FAULT_TRANSIENT || fault == FAULT_OVERLOADED ||
	       fault == FAULT_RATE_LIMITED || fault == FAULT_BILLING;
}

static bool apply(struct turn *turn, const struct remedy *remedy, struct error *err)
{
	if (!step_commit(turn, record_remedy, remedy, err))
		return false;
	if (remedy->changes_context)
		history_reset(turn->history);
	if (remedy->trial)
		history_try_without(turn->history, remedy->trial);
	return true;
}

bool remedy_failure(struct turn *turn, const struct reply *reply, const char *message,
		    struct error *err)
{
	struct remedy remedy = { reply, REQUEST_FAILED, message,
				 .bill = bill_for(turn->target, reply, ask_request_tokens(turn)),
				 .context = turn->history->context };
	const struct target *failed = turn->target;
	g_autofree char *notice = NULL;

	prescribe(turn, &remedy);
	if (remedy.course == GIVE_UP && is_providers_fault(reply->fault) &&
	    !turn->job->wakeup->cancelled && chain_fall_back(turn)) {
		notice = g_strdup_printf("%s has failed, so the turn goes on with %s. %s",
					 failed->label, turn->target->label, message);
		remedy.message = notice;
		remedy.course = GO_ON;
	}
	/* The provider's words may quote the prompt, so they go only to the session. */
	if (remedy.error_type && !turn->job->wakeup->cancelled)
		log_warn("%s: a model request failed (%s); its session.error says why.",
			 turn->session_id.text, remedy.error_type);
	return apply(turn, &remedy, err);
}

bool remedy_nothing_to_compact(struct turn *turn, struct error *err)
{
	struct remedy remedy = {
		.error_type = TOO_LONG,
		.message = "The last message, with the agent's system prompt and tools, is too "
			   "long for the model. The next turn will see a summary of it.",
		.context = turn->history->context,
	};

	turn->must_compact = false;
	if (turn->history->has_media)
		remedy.message = "An image or a document is too large for the model.";
	leave_out_media(turn->history, &remedy);
	return apply(turn, &remedy, err);
}

bool remedy_record_trial(const struct turn *turn, struct ledger *ledger, struct error *err)
{
	const struct history *history = turn->history;
	struct context context = history->context;

	if (history->on_trial & SUSPECT_OPAQUE)
		context.no_opaque_pk = history->last_pk;
	if (history->on_trial & SUSPECT_MEDIA) {
		context.no_media_pk = history->last_pk;
		if (!record_error(
			    &ledger->thread, MEDIA_REJECTED,
			    "The provider answered only once images and documents were left out.",
			    true, err))
			return false;
	}
	return !history->on_trial || context_save(&ledger->thread, &context, err);
}
