#include "jobs/loop/ask.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "core/content.h"
#include "core/event.h"
#include "jobs/loop/compaction.h"
#include "jobs/loop/format.h"
#include "jobs/loop/record.h"
#include "jobs/loop/remedy.h"
#include "jobs/model/model.h"

/* In hundredths of the window. */
enum { SUMMARY_INPUT = 60, ADDED_SYSTEM = 40, LEAST_ROOM = 10 };
/* Of the room that the system prompt and tools leave. The rest is for the reply, and our error. */
enum { COMPACT_ABOVE = 80, KEPT_TAIL = 20, SUMMARY_OUTPUT = 15 };
enum { SUMMARY_TRIES = 4 };

int64_t ask_window_tokens(const struct turn *turn)
{
	return turn->history->window_tokens ?: turn->target->context_window;
}

static int64_t share_of_window(const struct turn *turn, int hundredths)
{
	return ask_window_tokens(turn) * hundredths / 100;
}

/* System messages are never summarised, so they must not be able to fill the window. */
static size_t added_system_bytes(const struct turn *turn)
{
	return MIN(turn->history->conversation.system->len,
		   (size_t)share_of_window(turn, ADDED_SYSTEM) * BYTES_PER_TOKEN);
}

/* What no compaction can free. */
static int64_t fixed_tokens(const struct turn *turn)
{
	size_t bytes =
		strlen(turn->profile.system ?: "") + strlen(turn->profile.encoded_tools ?: "");

	return (int64_t)(bytes + added_system_bytes(turn)) / BYTES_PER_TOKEN;
}

static int64_t share_of_room(const struct turn *turn, int hundredths)
{
	int64_t room = MAX(ask_window_tokens(turn) - fixed_tokens(turn),
			   share_of_window(turn, LEAST_ROOM));

	return room * hundredths / 100;
}

int64_t ask_request_tokens(const struct turn *turn)
{
	return fixed_tokens(turn) + turn->history->tokens + turn->history->token_correction;
}

/* NULL if there is none. The caller owns it. */
static char *system_prompt(const struct turn *turn)
{
	const GString *added = turn->history->conversation.system;

	if (!added->len)
		return g_strdup(turn->profile.system);

	g_autofree char *valid =
		g_utf8_make_valid(added->str, (gssize)added->len); /* without NUL */
	GString *prompt = g_string_new(turn->profile.system);

	if (prompt->len)
		g_string_append(prompt, "\n\n");
	text_append_clipped(prompt, valid, strlen(valid),
			    share_of_window(turn, ADDED_SYSTEM) * BYTES_PER_TOKEN);
	return g_string_free(prompt, false);
}

static struct model_request request_for(const struct turn *turn,
					const struct conversation *conversation)
{
	return (struct model_request){ .target = turn->target,
				       .silence_seconds = turn->limits.model_silence_seconds,
				       .max_output_tokens =
					       turn->history->output_tokens
						       ?: turn->target->max_output_tokens,
				       .conversation = conversation };
}

struct answer {
	const struct reply *reply;
	const struct bill *bill;
	const struct live *live;
	GArray *verdicts;
};

static bool record_answer(struct turn *turn, struct ledger *ledger, const void *outcome,
			  struct plan *next, struct error *err)
{
	const struct answer *answer = outcome;
	const struct reply *reply = answer->reply;

	if (!remedy_record_trial(turn, ledger, err) ||
	    !record_reply(ledger, reply, turn->history, answer->live, answer->verdicts, err) ||
	    !record_end(ledger, answer->bill, false, err))
		return false;
	if (reply->finish == FINISH_REFUSAL)
		return step_plan(turn, ledger,
				 &(struct stop){ "refusal", .details = reply->refusal_details },
				 next, err);
	if (answer->verdicts->len)
		return step_plan(turn, ledger, NULL, next, err);
	if (reply->finish == FINISH_CUT_OFF)
		return plan_give_up(
			ledger, "model_request_failed_error",
			"The reply was cut off at the model's output limit. Ask it to go on.", next,
			err);
	return step_plan(turn, ledger, &(struct stop){ .reason = "end_turn" }, next, err);
}

static void learn_from(struct turn *turn, const struct usage *usage)
{
	struct history *history = turn->history;
	int64_t counted =
		usage->input_tokens + usage->cache_read_tokens + usage->cache_write_tokens;

	history->token_correction = counted ? counted - history->tokens - fixed_tokens(turn) : 0;
	turn->suspects = 0;
	turn->failures = turn->overflows = 0;
	turn->has_compacted = false;
}

static bool converse(struct turn *turn, struct error *err)
{
	g_autofree char *system = system_prompt(turn);
	struct model_request request = request_for(turn, &turn->history->conversation);
	struct live live = { .session_pk = turn->session_pk,
			     .span_seq = turn->plan.after_seq,
			     .thinking_id = id_generate("sevt"),
			     .message_id = id_generate("sevt"),
			     .asked_ms = clock_steady_ms() };
	auto_reply struct reply reply = { 0 };
	struct error failure;

	request.effort = turn->profile.effort ?: turn->target->effort;
	request.system = system;
	request.tools = turn->profile.encoded_tools;
	reply_init(&reply);
	if (!model_ask(&request, &(struct model_observer){ live_on_progress, &live },
		       turn->job->wakeup, &reply, &failure))
		return remedy_failure(turn, &reply, failure.message, err);

	g_autoptr(GArray) verdicts = verdicts_new(&reply, &turn->profile);
	struct bill bill = bill_for(turn->target, &reply, ask_request_tokens(turn));

	learn_from(turn, &reply.usage);
	if (!format_check(turn->target, &reply, &failure))
		return format_reject(turn, &reply, &bill, failure.message, err);
	turn->misfits = 0;
	if (!step_commit(turn, record_answer, &(struct answer){ &reply, &bill, &live, verdicts },
			 err))
		return false;
	history_try_without(turn->history, 0);
	return true;
}

struct summary {
	struct bill bill;
	struct context context;
	bool is_excerpt; /* the model gave none */
};

static bool record_summary(struct turn *turn, struct ledger *ledger, const void *outcome,
			   struct plan *next, struct error *err)
{
	const struct summary *summary = outcome;
	struct thread *thread = &ledger->thread;

	ledger->run.uncounted_steps++;
	if (!record_end(ledger, &summary->bill, summary->is_excerpt, err))
		return false;
	if (summary->is_excerpt &&
	    !record_error(thread, "compaction_limit_reached_error",
			  "The model could not summarise the history, so it goes on with excerpts.",
			  true, err))
		return false;
	return context_save(thread, &summary->context, err) &&
	       event_append_bare(thread, "agent.thread_context_compacted", NULL, err) &&
	       step_plan(turn, ledger, NULL, next, err);
}

/* Shows the model less of the old part each time that it finds the request too long. */
static bool ask_for_summary(const struct turn *turn, const struct compaction *compaction,
			    struct reply *reply, struct error *failure)
{
	size_t max_bytes = share_of_window(turn, SUMMARY_INPUT) * BYTES_PER_TOKEN;
	bool ok = false;

	for (int tries = 0;
	     !ok && tries < SUMMARY_TRIES && (!tries || reply->fault == FAULT_TOO_LONG); tries++) {
		struct conversation conversation;
		struct model_request request = request_for(turn, &conversation);

		request.is_plain = true;
		reply_clear(reply);
		reply_init(reply);
		conversation_init(&conversation);
		compaction_write_request(compaction, max_bytes >> tries, turn->history->wire,
					 &conversation);
		ok = model_ask(&request, NULL, turn->job->wakeup, reply, failure);
		conversation_clear(&conversation);
	}
	return ok;
}

static bool compact(struct turn *turn, const struct compaction *compaction, struct error *err)
{
	size_t max_bytes = share_of_room(turn, SUMMARY_OUTPUT) * BYTES_PER_TOKEN;
	g_autoptr(GString) text = g_string_new(NULL);
	auto_reply struct reply reply = { 0 };
	struct error failure;
	bool ok = ask_for_summary(turn, compaction, &reply, &failure);

	if (!ok && reply.fault != FAULT_TOO_LONG)
		return remedy_failure(turn, &reply, failure.message, err);

	struct summary summary = {
		bill_for(turn->target, &reply,
			 MIN(turn->history->tokens, share_of_window(turn, SUMMARY_INPUT))),
		turn->history->context,
		.is_excerpt = !ok || reply.finish == FINISH_REFUSAL ||
			      content_text_is_blank(reply.text->str, reply.text->len)
	};

	if (summary.is_excerpt)
		compaction_write_excerpt(compaction, max_bytes, text);
	else
		text_append_clipped(text, reply.text->str, reply.text->len, max_bytes);
	summary.context.summarised_pk = compaction->through_pk;
	summary.context.summary = text->str;
	summary.context.system = compaction->system->str;
	if (!step_commit(turn, record_summary, &summary, err))
		return false;
	history_reset(turn->history);
	turn->must_compact = false;
	turn->has_compacted = true;
	return true;
}

/* Brings the history up to date, and says what to summarise if that is called for. */
static bool read_history(struct turn *turn, struct compaction *compaction, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_read(&ledger, err) || !history_catch_up(turn->history, ledger.db, err))
		return false;

	bool crowded =
		!turn->target->problem && !turn->has_compacted &&
		ask_request_tokens(turn) - fixed_tokens(turn) > share_of_room(turn, COMPACT_ABOVE);

	if (!crowded && !turn->must_compact)
		return true;
	return compaction_plan(compaction, turn->history, ledger.db, share_of_room(turn, KEPT_TAIL),
			       err);
}

/* Waits for no flush: were the commit before it lost, the request would only be repeated. */
bool ask_model(struct turn *turn, struct error *err)
{
	auto_compaction struct compaction compaction = { 0 };

	if (!read_history(turn, &compaction, err))
		return false;
	if (compaction.through_pk)
		return compact(turn, &compaction, err);
	return turn->must_compact ? remedy_nothing_to_compact(turn, err) : converse(turn, err);
}
