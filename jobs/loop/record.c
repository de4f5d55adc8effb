#include "jobs/loop/record.h"

#include <string.h>

#include "base/clock.h"
#include "core/budget.h"
#include "core/content.h"
#include "core/event.h"
#include "core/status.h"
#include "core/thinking.h"
#include "core/transcript.h"

/* OpenAI's limit, which is the lowest. */
enum { CALL_ID_MAX_LENGTH = 40 };

bool record_request(struct ledger *ledger, const char *model, struct error *err)
{
	auto_event struct event event = event_new("span.model_request_start", NULL);

	ledger->run.span_id = event.id;
	emit_text(event.json, "model", model);
	return event_append(&ledger->thread, &event, err);
}

bool record_end(struct ledger *ledger, const struct bill *bill, bool is_error, struct error *err)
{
	auto_event struct event event = event_new("span.model_request_end", NULL);
	struct thread *thread = &ledger->thread;
	struct id span_id = ledger->run.span_id;

	emit_text(event.json, "model_request_start_id", span_id.text);
	emit_bool(event.json, "is_error", is_error);
	usage_write_request(event.json, &bill->reported);
	if (!bill->has_usage)
		emit_bool(event.json, "usage_unavailable", true);
	ledger->run.span_id = id_from(NULL);
	if (!event_append(thread, &event, err) || !status_add_usage(thread, &bill->reported, err))
		return false;
	return !bill->charge.model ||
	       (charge_record(thread, &bill->charge, span_id.text, err) &&
		run_add_usage(thread, &ledger->run, &bill->charge.usage, err) &&
		budget_announce(thread, err));
}

bool record_error(struct thread *thread, const char *type, const char *message, bool retrying,
		  struct error *err)
{
	auto_event struct event event = event_new("session.error", NULL);

	emit_object(event.json, "error");
	emit_text(event.json, "type", type);
	emit_text(event.json, "message", message);
	if (!strcmp(type, "media_rejected_error")) /* providers do not say which */
		emit_members(event.json, "{\"event_id\":null,\"content_index\":null}");
	emit_tag(event.json, "retry_status", retrying ? "retrying" : "exhausted");
	emit_object_end(event.json);
	return event_append(thread, &event, err);
}

static bool record_thinking(struct thread *thread, const struct reply *reply,
			    const struct live *live, struct error *err)
{
	int64_t duration_ms = (live->answering_ms ?: clock_steady_ms()) - live->asked_ms;
	g_autoptr(GString) text = g_string_new(NULL);

	for (unsigned i = 0; i < reply->parts->len; i++) {
		const struct part *part = reply->parts->pdata[i];

		if (part->type != PART_THINKING || !part->text->len)
			continue;
		if (text->len)
			g_string_append(text, "\n\n");
		g_string_append_len(text, part->text->str, (gssize)part->text->len);
	}
	return event_append_bare(thread, "agent.thinking", live->thinking_id.text, err) &&
	       thinking_append(thread, live->thinking_id.text, text, duration_ms, err);
}

static bool record_message(struct thread *thread, const GString *text, const char *id,
			   struct error *err)
{
	auto_event struct event event = event_new("agent.message", id);

	event_write_text(event.json, text->str, text->len);
	return event_append(thread, &event, err);
}

/* The provider's own id, unless it is missing, unfit or used before: then the event's. */
static bool choose_call_id(const struct thread *thread, const char *offered, struct tool_call *call,
			   struct error *err)
{
	size_t length = offered ? strlen(offered) : 0;
	bool unfit = !length || length > CALL_ID_MAX_LENGTH ||
		     strspn(offered, TOOL_NAME_CHARACTERS) != length;

	if (!unfit && !tool_call_id_is_taken(thread, offered, &unfit, err))
		return false;
	call->call_id = unfit ? call->event_id : id_from(offered);
	return true;
}

static bool record_call(struct thread *thread, const struct part *part, struct verdict *verdict,
			struct error *err)
{
	struct tool_call *call = &verdict->call;
	auto_event struct event event =
		event_new(call->custom ? "agent.custom_tool_use" : "agent.tool_use", NULL);

	call->event_id = event.id;
	emit_text(event.json, "name", call->name);
	emit_json(event.json, "input", call->input);
	verdict_write(event.json, verdict);
	return choose_call_id(thread, part->call_id, call, err) &&
	       event_append(thread, &event, err) && tool_call_insert(thread, call, err);
}

/* `verdict` is NULL unless the part is a call. */
static void write_part(GString *out, const struct part *part, const struct verdict *verdict,
		       const struct history *history)
{
	emit_object(out, NULL);
	if (verdict) {
		emit_text(out, "type", "call");
		emit_text(out, "id", verdict->call.call_id.text);
		emit_text(out, "name", verdict->alias);
		emit_text(out, "input", verdict->call.input);
	} else if (part->type == PART_TEXT) {
		emit_text(out, "type", "text");
		emit_text_len(out, "text", part->text->str, part->text->len);
	} else {
		emit_text(out, "type", "opaque");
	}
	if (part->opaque) {
		emit_object(out, "opaque");
		emit_text(out, "wire", history->wire->name);
		emit_text(out, "model", history->model);
		emit_text(out, "json", part->opaque);
		emit_object_end(out);
	}
	emit_object_end(out);
}

static bool is_worth_keeping(const struct part *part)
{
	if (part->type == PART_TEXT)
		return !content_text_is_blank(part->text->str, part->text->len);
	return part->type == PART_CALL || part->opaque;
}

static bool record_parts(struct thread *thread, const struct reply *reply,
			 const struct history *history, GArray *verdicts, struct error *err)
{
	g_autoptr(GString) entry = g_string_new(NULL);
	unsigned calls = 0;

	emit_object(entry, NULL);
	emit_text(entry, "role", "assistant");
	emit_array(entry, "content");
	for (unsigned i = 0; i < reply->parts->len; i++) {
		const struct part *part = reply->parts->pdata[i];
		struct verdict *verdict =
			part->type == PART_CALL ? &g_array_index(verdicts, struct verdict, calls++)
						: NULL;

		if (verdict && !record_call(thread, part, verdict, err))
			return false;
		if (is_worth_keeping(part))
			write_part(entry, part, verdict, history);
	}
	emit_array_end(entry);
	emit_object_end(entry);
	return transcript_append(thread, entry->str, err);
}

bool record_reply(struct ledger *ledger, const struct reply *reply, const struct history *history,
		  const struct live *live, GArray *verdicts, struct error *err)
{
	struct thread *thread = &ledger->thread;
	bool has_text = !content_text_is_blank(reply->text->str, reply->text->len);

	if (reply->has_thinking && !record_thinking(thread, reply, live, err))
		return false;
	if (has_text && !record_message(thread, reply->text, live->message_id.text, err))
		return false;
	/* Providers refuse a history with an empty message in it. */
	return !(has_text || verdicts->len) || record_parts(thread, reply, history, verdicts, err);
}
