#include "jobs/loop/format.h"

#include "base/schema_check.h"
#include "core/content.h"
#include "core/transcript.h"
#include "jobs/loop/record.h"

enum { MAX_TRIES = 3 };

#define ERROR_TYPE "model_request_failed_error"

bool format_check(const struct target *target, const struct reply *reply, struct error *problem)
{
	if (!target->output_schema || reply->finish == FINISH_CUT_OFF ||
	    reply->finish == FINISH_REFUSAL || reply_find_part(reply, PART_CALL, -1))
		return true;

	auto_json json_object *schema = json_parse_stored(target->output_schema);
	auto_json json_object *value = NULL;

	return (json_parse(reply->text->str, reply->text->len, &value, problem) &&
		schema_check(schema, value, problem)) ||
	       fail_within(problem, "The reply does not fit the output schema: ");
}

struct misfit {
	const GString *text;
	const struct bill *bill;
	const char *problem;
};

static bool say(struct thread *thread, const char *role, const char *text, struct error *err)
{
	auto_json json_object *content = json_object_new_array();

	json_object_array_add(content, content_new_text(text));
	return content_is_blank(content) || transcript_append_message(thread, role, content, err);
}

static bool record_misfit(struct turn *turn, struct ledger *ledger, const void *outcome,
			  struct plan *next, struct error *err)
{
	const struct misfit *misfit = outcome;
	struct thread *thread = &ledger->thread;

	ledger->run.uncounted_steps++;
	if (!record_end(ledger, misfit->bill, true, err))
		return false;
	if (turn->misfits >= MAX_TRIES)
		return plan_give_up(ledger, ERROR_TYPE, misfit->problem, next, err);

	g_autofree char *request =
		g_strconcat(misfit->problem, " Reply again, with only JSON that fits this schema: ",
			    turn->target->output_schema, NULL);

	return say(thread, "assistant", misfit->text->str, err) &&
	       say(thread, "user", request, err) &&
	       record_error(thread, ERROR_TYPE, misfit->problem, true, err) &&
	       step_plan(turn, ledger, NULL, next, err);
}

bool format_reject(struct turn *turn, const struct reply *reply, const struct bill *bill,
		   const char *problem, struct error *err)
{
	turn->misfits++;
	return step_commit(turn, record_misfit, &(struct misfit){ reply->text, bill, problem },
			   err);
}
