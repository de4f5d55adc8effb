#include "core/input.h"

#include <string.h>

#include "core/answer.h"
#include "core/attachment.h"
#include "core/budget.h"
#include "core/content.h"
#include "core/event.h"
#include "core/status.h"
#include "core/transcript.h"

#define CONTENT_FIELD MEMBER("content", FIELD_ARRAY), .max = CONTENT_MAX_BLOCKS

static const struct field message_fields[] = {
	{ CONTENT_FIELD, .required = true, .min = 1, .items = &content_block },
	{ 0 },
};

static const struct field system_fields[] = {
	{ CONTENT_FIELD, .required = true, .min = 1, .items = &content_text_block },
	{ 0 },
};

static const struct field interrupt_fields[] = {
	{ MEMBER("session_thread_id", FIELD_TEXT) },
	{ 0 },
};

static const struct field confirmation_fields[] = {
	{ MEMBER("tool_use_id", FIELD_TEXT), .required = true },
	{ MEMBER("result", FIELD_TEXT), .required = true, CHOICES("allow", "deny") },
	{ MEMBER("deny_message", FIELD_TEXT), .max = 10000 },
	{ MEMBER("input", FIELD_OBJECT),
	  .doc = "The arguments to allow, in place of the model's." },
	{ 0 },
};

static const struct field result_fields[] = {
	{ MEMBER("custom_tool_use_id", FIELD_TEXT), .required = true },
	{ CONTENT_FIELD, .items = &content_result_block },
	{ MEMBER("is_error", FIELD_BOOL) },
	{ 0 },
};

#define NO_OUTCOMES "this release has no outcomes"

static const struct variant event_variants[] = {
	{ "user.message", .members = message_fields },
	{ "user.interrupt", .members = interrupt_fields },
	{ "user.tool_confirmation", .members = confirmation_fields },
	{ "user.custom_tool_result", .members = result_fields },
	{ "system.message", .members = system_fields },
	{ "user.tool_result", .unsupported = "only self-hosted environments take it" },
	{ "user.define_outcome", .unsupported = NO_OUTCOMES },
	{ 0 },
};

static const struct variant initial_variants[] = {
	{ "user.message", .members = message_fields },
	{ "user.define_outcome", .unsupported = NO_OUTCOMES },
	{ 0 },
};

const struct field input_event = { .types = FIELD_OBJECT, .variants = event_variants };
const struct field input_initial_event = { .types = FIELD_OBJECT, .variants = initial_variants };

/* The event that records `input`, with the members that the client sent. */
static struct event event_from_input(json_object *input, const char *id)
{
	const struct variant *variant = event_variants;

	while (!json_text_is(input, "type", variant->type))
		variant++;

	struct event event = event_new(variant->type, id);

	for (const struct field *field = variant->members; field->name; field++) {
		if (json_get(input, field->name))
			emit_tree(event.json, field->name, json_get(input, field->name));
	}
	return event;
}

static bool deliver(struct thread *thread, struct event *event, const char *role,
		    json_object *input, struct error *err)
{
	return event_append(thread, event, err) &&
	       transcript_append_message(thread, role, json_get(input, "content"), err);
}

bool input_take_queued(struct thread *thread, struct error *err)
{
	for (;;) {
		auto_json json_object *queued = NULL;

		if (!event_dequeue(thread, &queued, err))
			return false;
		if (!queued)
			return true;

		auto_event struct event event =
			event_from_input(queued, json_get_text(queued, "id"));

		if (!deliver(thread, &event, "user", queued, err))
			return false;
	}
}

bool input_start_turn(struct thread *thread, struct error *err)
{
	return run_create(thread, RUN_TURN, NULL, err) && status_run(thread, err) &&
	       input_take_queued(thread, err);
}

/* The state of one request's worth of events. */
struct intake {
	struct thread *thread;
	struct run turn; /* as it was before the request, but for the interrupt */
	bool started;	 /* this request began a turn, which has not read anything yet */
	bool needs_word; /* it answered a call or queued a message: say if the turn still waits */
};

static bool accept_message(struct intake *intake, json_object *input, struct event *event,
			   struct error *err)
{
	struct thread *thread = intake->thread;
	struct run *turn = &intake->turn;
	struct allowance allowance;

	if (!budget_check(thread, &allowance, err))
		return false;
	if (*allowance.reached.text)
		return fail_code(err, ERR_INVALID, "budget_reached", "The budget of %s is used up.",
				 allowance.reached.text);
	if (!turn->pk) {
		if (!input_start_turn(thread, err) || !run_find_turn(thread, turn, err))
			return false;
		intake->started = true;
	}
	if (intake->started && !*turn->interrupt_id.text)
		return deliver(thread, event, "user", input, err);
	if (turn->holds_input) {
		turn->holds_input = false;
		if (!run_save(thread, turn, turn->state, err))
			return false;
	}
	intake->needs_word = true;
	return event_enqueue(thread, event, err);
}

/* The runner appends the event, once it has stopped what was running. */
static bool request_interrupt(struct thread *thread, struct run *turn, struct id id,
			      struct error *err)
{
	/* A second one is meant for the turn that queued messages would start after the first. */
	if (*turn->interrupt_id.text)
		turn->holds_input = true;
	else
		turn->interrupt_id = id;
	thread->wake_runner = true;
	thread->interrupted_run_pk = turn->pk;
	return run_save(thread, turn, turn->state == RUN_WAITING ? RUN_QUEUED : turn->state, err);
}

static bool accept_interrupt(struct intake *intake, json_object *input, struct event *event,
			     struct error *err)
{
	struct thread *thread = intake->thread;

	if (json_get(input, "session_thread_id") &&
	    !json_text_is(input, "session_thread_id", thread->id.text))
		return fail_field(err, "session_thread_id", "is not a thread of this session.");

	/* A session that its own budget has paused has nothing to interrupt. */
	bool applies = intake->turn.pk && intake->turn.resume_at_ms != INT64_MAX;

	event_finish_unstored(event, applies ? 0 : thread->now_ms);
	return !applies || request_interrupt(thread, &intake->turn, event->id, err);
}

bool input_halt(struct thread *thread, struct error *err)
{
	struct run turn;

	if (!run_find_turn(thread, &turn, err))
		return false;
	turn.holds_input = true;
	return !turn.pk || request_interrupt(thread, &turn, id_generate("sevt"), err);
}

static bool accept_event(struct intake *intake, json_object *input, GString *echo,
			 struct error *err)
{
	auto_event struct event event = event_from_input(input, NULL);
	bool is_system = !strcmp(event.type, "system.message");
	bool is_message = !strcmp(event.type, "user.message");
	bool ok;

	if ((is_system || is_message) && content_is_blank(json_get(input, "content")))
		return fail_field(err, "content", "cannot be blank.");
	if (!content_check(json_get(input, "content"), err) ||
	    !attachment_mount_all(intake->thread, json_get(input, "content"), err))
		return false;
	if (is_system)
		ok = deliver(intake->thread, &event, "system", input, err);
	else if (is_message)
		ok = accept_message(intake, input, &event, err);
	else if (!strcmp(event.type, "user.interrupt"))
		ok = accept_interrupt(intake, input, &event, err);
	else
		ok = answer_accept(intake->thread, input, &event, &intake->needs_word, err);
	if (ok && echo)
		emit_json(echo, NULL, event.json->str);
	return ok;
}

bool input_accept(struct thread *thread, json_object *events, const char *path, GString *echo,
		  struct error *err)
{
	struct intake intake = { .thread = thread };

	if (!thread_check_open(thread, err) || !run_find_turn(thread, &intake.turn, err))
		return false;
	json_each(input, events) {
		if (accept_event(&intake, input, echo, err))
			continue;
		if (path)
			error_nest_field(err, "%s.%zu", path, input_index);
		return false;
	}
	return !intake.needs_word || intake.turn.state != RUN_WAITING ||
	       answer_resume(thread, &intake.turn, err);
}
