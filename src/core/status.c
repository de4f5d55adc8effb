#include "core/status.h"

#include "core/event.h"
#include "core/session_budget.h"

/* `stop` is NULL unless the status is idle. */
static bool move(struct thread *thread, enum status status, const struct stop *stop,
		 struct error *err)
{
#define SET_STATUS " SET status = ?2, updated_at = ?3, active_ms = active_ms + ?4 WHERE pk = ?1"
	const char *name = status_names[status];
	int64_t active_ms = thread->status == STATUS_RUNNING
				    ? MAX(thread->now_ms - thread->status_since_ms, 0)
				    : 0;

	thread->status = status;
	thread->status_since_ms = thread->now_ms;
	return query_run(thread->db, "UPDATE thread" SET_STATUS,
			 ARGS(thread->pk, name, thread->now_ms, active_ms), err) &&
	       query_run(thread->db, "UPDATE session" SET_STATUS,
			 ARGS(thread->session_pk, name, thread->now_ms, active_ms), err) &&
	       thread_log_change(thread, stop && stop->event_ids ? stop->reason : name, err);
}

static void write_stop(GString *out, const struct stop *stop)
{
	emit_object(out, "stop_reason");
	emit_text(out, "type", stop->reason);
	if (stop->event_ids)
		emit_json(out, "event_ids", stop->event_ids);
	emit_object_end(out);
	emit_json(out, "stop_details", stop->details);
}

static bool append_thread_event(struct thread *thread, const char *type, const struct stop *stop,
				struct error *err)
{
	auto_event struct event event = event_new(type, NULL);

	emit_text(event.json, "session_thread_id", thread->id.text);
	emit_text(event.json, "agent_name", thread->agent_name);
	if (stop)
		write_stop(event.json, stop);
	return event_append(thread, &event, err);
}

static bool append_usage(struct thread *thread, struct error *err)
{
	static const char sql[] = "SELECT " SESSION_USAGE " FROM session s WHERE pk = ?1";
	auto_stmt sqlite3_stmt *stmt = query_start(thread->db, sql, ARGS(thread->session_pk), err);
	auto_event struct event event = event_new("session.usage", NULL);

	if (!query_find(stmt, "session", thread->session_id.text, err))
		return false;

	struct usage usage = usage_from_row(stmt, 0);

	usage_write(event.json, &usage);
	session_budget_write(event.json, thread->budget_cents);
	return event_append(thread, &event, err);
}

bool status_run(struct thread *thread, struct error *err)
{
	return move(thread, STATUS_RUNNING, NULL, err) &&
	       event_append_bare(thread, "session.status_running", NULL, err) &&
	       append_thread_event(thread, "session.thread_status_running", NULL, err);
}

bool status_reschedule(struct thread *thread, struct error *err)
{
	return move(thread, STATUS_RESCHEDULING, NULL, err) &&
	       append_thread_event(thread, "session.thread_status_rescheduled", NULL, err) &&
	       event_append_bare(thread, "session.status_rescheduled", NULL, err);
}

bool status_idle(struct thread *thread, const struct stop *stop, struct error *err)
{
	auto_event struct event event = event_new("session.status_idle", NULL);

	write_stop(event.json,
		   stop->is_over_budget ? &(struct stop){ .reason = "budget_reached" } : stop);
	return move(thread, STATUS_IDLE, stop, err) &&
	       append_thread_event(thread, "session.thread_status_idle", stop, err) &&
	       append_usage(thread, err) && event_append(thread, &event, err);
}

bool status_terminate(struct thread *thread, struct error *err)
{
	return move(thread, STATUS_TERMINATED, NULL, err) &&
	       append_thread_event(thread, "session.thread_status_terminated", NULL, err) &&
	       event_append_bare(thread, "session.status_terminated", NULL, err);
}

static bool add_usage(struct db *db, const char *sql, int64_t pk, const struct usage *usage,
		      struct error *err)
{
	return query_run(db, sql,
			 ARGS(pk, usage->input_tokens, usage->output_tokens,
			      usage->cache_read_tokens, usage->cache_write_tokens, usage->nano_usd,
			      usage->unpriced),
			 err);
}

bool status_add_usage(struct thread *thread, const struct usage *usage, struct error *err)
{
#define ADD_USAGE                                                                                  \
	" SET input_tokens = input_tokens + ?2, output_tokens = output_tokens + ?3,"               \
	" cache_read_tokens = cache_read_tokens + ?4,"                                             \
	" cache_write_tokens = cache_write_tokens + ?5, nano_usd = nano_usd + ?6,"                 \
	" unpriced = unpriced + ?7 WHERE pk = ?1"

	return add_usage(thread->db, "UPDATE thread" ADD_USAGE, thread->pk, usage, err) &&
	       add_usage(thread->db, "UPDATE session" ADD_USAGE, thread->session_pk, usage, err);
}
