#include "jobs/loop/turn.h"

#include "base/log.h"
#include "jobs/loop/history.h"
#include "jobs/loop/plan.h"
#include "jobs/loop/record.h"
#include "jobs/model/model.h"
#include "jobs/tools/batch.h"

enum { MAX_ATTEMPTS = 6, FIRST_RETRY_DELAY_MS = 500, MAX_RETRY_AFTER_MS = 5 * 60 * 1000 };

struct turn {
	const struct job *job;
	int64_t session_pk;
	struct id session_id;
	struct profile profile;
	struct history *history;
	struct plan plan;
	int failures; /* of model requests, in a row */
};

static bool begin_step(struct turn *turn, struct ledger *ledger, struct error *err)
{
	return ledger_write(ledger, turn->job->thread_pk, turn->job->run_pk, err);
}

/* Plans the next step, and commits that together with the record of the last. */
static bool end_step(struct turn *turn, struct ledger *ledger, const struct stop *stop,
		     struct error *err)
{
	plan_clear(&turn->plan);
	return plan_next(ledger, stop, &turn->plan, err) && ledger_commit(ledger, err);
}

/* For a turn that is new, has been waiting or backing off, or was left by a runner that died. */
static bool take_up(struct turn *turn, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	if (!begin_step(turn, &ledger, err))
		return false;
	turn->session_pk = ledger.thread.session_pk;
	turn->session_id = ledger.thread.session_id;
	return plan_take_up(&ledger, err) && end_step(turn, &ledger, NULL, err);
}

static bool load_context(struct turn *turn, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	auto_json json_object *agent = NULL;

	if (!ledger_read(&ledger, err) || !history_catch_up(turn->history, ledger.db, err))
		return false;
	if (turn->profile.tools)
		return true;
	if (!thread_load_agent(ledger.db, turn->job->thread_pk, &agent, err))
		return false;
	ledger_clear(&ledger);
	profile_init(&turn->profile, agent, turn->history->wire);
	return true;
}

static bool call_model(struct turn *turn, struct live *live, struct reply *reply, struct error *err)
{
	const struct profile *profile = &turn->profile;
	const struct conversation *conversation = &turn->history->conversation;
	g_autofree char *system = NULL;

	if (conversation->system->len)
		system = g_strconcat(profile->system ?: "", profile->system ? "\n\n" : "",
				     conversation->system->str, NULL);

	struct model_request request = { .model = profile->model,
					 .effort = profile->effort,
					 .system = system ?: profile->system,
					 .tools = profile->encoded_tools,
					 .conversation = conversation };

	return model_ask(&request, &(struct model_observer){ live_on_progress, live },
			 turn->job->wakeup, reply, err);
}

static bool take_reply(struct turn *turn, const struct reply *reply, const struct live *live,
		       struct error *err)
{
	g_autoptr(GArray) verdicts = verdicts_new(reply, &turn->profile);
	auto_ledger struct ledger ledger = { 0 };
	struct stop stop = { .reason = "end_turn" };

	if (reply->finish == FINISH_REFUSAL)
		stop = (struct stop){ "refusal", .details = reply->refusal_details };
	turn->failures = 0;
	return begin_step(turn, &ledger, err) &&
	       record_reply(&ledger, reply, turn->history->wire, live, verdicts, err) &&
	       end_step(turn, &ledger, verdicts->len ? NULL : &stop, err);
}

/* Doubles each time, with jitter so that sessions do not return in step. -1 means never. */
static int64_t retry_delay_ms(const struct reply *reply, int failures)
{
	if (reply->fault == FAULT_PERMANENT || reply->fault == FAULT_BILLING ||
	    failures >= MAX_ATTEMPTS || reply->retry_after_ms > MAX_RETRY_AFTER_MS)
		return -1;

	int32_t delay_ms = FIRST_RETRY_DELAY_MS << (failures - 1);

	return reply->retry_after_ms ?: g_random_int_range(delay_ms * 3 / 4, delay_ms);
}

static bool take_failure(struct turn *turn, const struct reply *reply, const char *message,
			 struct error *err)
{
	static const char *const error_types[] = {
		[FAULT_PERMANENT] = "model_request_failed_error",
		[FAULT_TRANSIENT] = "model_request_failed_error",
		[FAULT_OVERLOADED] = "model_overloaded_error",
		[FAULT_RATE_LIMITED] = "model_rate_limited_error",
		[FAULT_BILLING] = "billing_error",
	};
	int64_t delay_ms = retry_delay_ms(reply, ++turn->failures);
	auto_ledger struct ledger ledger = { 0 };

	/* The provider's words may quote the prompt, so they go only to the session. */
	if (!turn->job->wakeup->cancelled)
		log_warn("%s: a model request failed (%s); its session.error says why.",
			 turn->session_id.text, error_types[reply->fault]);
	plan_clear(&turn->plan);
	return begin_step(turn, &ledger, err) && record_no_reply(&ledger, &reply->usage, err) &&
	       plan_after_error(&ledger, error_types[reply->fault], message, delay_ms, &turn->plan,
				err) &&
	       ledger_commit(&ledger, err);
}

/* Waits for no flush: were the commit before it lost, the request would only be repeated. */
static bool ask_model(struct turn *turn, struct error *err)
{
	struct live live = { .session_pk = turn->session_pk,
			     .span_seq = turn->plan.span_seq,
			     .thinking_id = id_generate("sevt"),
			     .message_id = id_generate("sevt") };
	auto_reply struct reply reply = { 0 };
	struct error failure;

	if (!load_context(turn, err))
		return false;
	reply_init(&reply);
	if (call_model(turn, &live, &reply, &failure))
		return take_reply(turn, &reply, &live, err);
	return take_failure(turn, &reply, failure.message, err);
}

static bool run_tools(struct turn *turn, struct error *err)
{
	const GPtrArray *calls = turn->plan.calls;
	auto_ledger struct ledger ledger = { 0 };

	/* Were it lost that they started, they would run a second time. */
	ledger_await_durable();

	g_autoptr(GArray) results = tool_batch_run(turn->session_id.text, calls, turn->job->wakeup);

	if (!begin_step(turn, &ledger, err))
		return false;
	for (unsigned i = 0; i < calls->len; i++) {
		const struct tool_result *result = &g_array_index(results, struct tool_result, i);

		if (!tool_call_finish(&ledger.thread, calls->pdata[i], result->text,
				      result->is_error, err))
			return false;
	}
	return end_step(turn, &ledger, NULL, err);
}

static bool back_off(struct turn *turn, struct error *err)
{
	wakeup_sleep(turn->job->wakeup, turn->plan.delay_ms);
	return take_up(turn, err);
}

bool turn_execute(const struct job *job, struct error *err)
{
	static bool (*const steps[])(struct turn *, struct error *) = {
		[ACTION_ASK_MODEL] = ask_model,
		[ACTION_RUN_TOOLS] = run_tools,
		[ACTION_BACK_OFF] = back_off,
	};
	struct turn turn = { .job = job, .history = history_take(job->thread_pk, model_wire()) };
	bool ok = take_up(&turn, err);

	while (ok && turn.plan.action != ACTION_LEAVE)
		ok = steps[turn.plan.action](&turn, err);
	history_give_back(turn.history);
	profile_clear(&turn.profile);
	plan_clear(&turn.plan);
	return ok;
}
