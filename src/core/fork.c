#include "core/fork.h"

#include "base/emit.h"
#include "core/definition.h"
#include "core/event.h"
#include "core/preset.h"
#include "core/resource.h"
#include "core/session.h"
#include "core/snapshot.h"

#define WITHOUT_WORKSPACE "To fork without it, set workspace to \"empty\"."

const struct field fork_fields[] = {
	{ FIELD(fork_input, event_id),
	  .doc = "Any event of the last turn to keep. Defaults to the latest that has ended." },
	{ FIELD(fork_input, run_id), .doc = "That turn's run, in place of event_id." },
	{ FIELD(fork_input, agent), .types = FIELD_TEXT | FIELD_OBJECT,
	  .variants = session_agent_variants,
	  .doc = "As for a new session. Defaults to what the source has." },
	{ FIELD(fork_input, model), .types = FIELD_TEXT | FIELD_OBJECT, .min = 1, .max = 256,
	  .members = definition_model_fields, .doc = "In place of the agent's." },
	{ FIELD(fork_input, title), .max = SESSION_TITLE_MAX_CHARACTERS,
	  .doc = "Defaults to the source's." },
	{ FIELD(fork_input, metadata), METADATA_FIELD },
	{ FIELD(fork_input, workspace), CHOICES("snapshot", "empty"),
	  .doc = "Defaults to snapshot: the files as that turn left them." },
	{ 0 },
};

/*
 * From the events, since a fork has those of turns whose runs it has not. Only the thread's event
 * tells a pause for a budget from an end, and the session's own follows it.
 */
#define TURN_END(range, order)                                                                     \
	"SELECT seq FROM event WHERE session_pk = ?1 AND type = 'session.status_idle' AND seq >"   \
	" (SELECT seq FROM event WHERE session_pk = ?1 AND type = 'session.thread_status_idle'"    \
	" AND body ->> '$.stop_reason.type' NOT IN ('requires_action', 'budget_reached')" range    \
	" ORDER BY seq " order ") ORDER BY seq"

static bool find_end_of_run(const struct thread *source, const char *id, int64_t *seq,
			    struct error *err)
{
	static const char sql[] =
		"SELECT end_seq FROM runs WHERE id = ?2 AND thread_pk = ?1 AND kind = 'turn'";
	auto_stmt sqlite3_stmt *row = query_start(source->db, sql, ARGS(source->pk, id), err);

	if (!query_find(row, "turn of this session", id, err))
		return false;
	*seq = column_int(row, 0);
	return true;
}

static bool find_end_after_event(const struct thread *source, const char *id, int64_t *seq,
				 struct error *err)
{
	/* A message that had to wait counts where it was read. The thread's idle is two before. */
	static const char place[] =
		"SELECT seq - (type = 'session.usage') - 2 * (type = 'session.status_idle') FROM event"
		" WHERE session_pk = ?1 AND id = ?2 ORDER BY seq DESC";
	auto_stmt sqlite3_stmt *row =
		query_start(source->db, place, ARGS(source->session_pk, id), err);

	return query_find(row, "event of this session", id, err) &&
	       query_integer(source->db, TURN_END(" AND seq >= ?2", "ASC"),
			     ARGS(source->session_pk, column_int(row, 0)), seq, err);
}

static bool find_end(const struct thread *source, const struct fork_input *input, int64_t *seq,
		     struct error *err)
{
	bool ok;

	if (input->event_id && input->run_id)
		return fail_field(err, "run_id", "cannot stand beside event_id.");
	if (input->run_id)
		ok = find_end_of_run(source, input->run_id, seq, err);
	else if (input->event_id)
		ok = find_end_after_event(source, input->event_id, seq, err);
	else
		ok = query_integer(source->db, TURN_END("", "DESC"), ARGS(source->session_pk), seq,
				   err);
	return ok && (*seq || fail_code(err, ERR_CONFLICT, "turn_not_finished",
					"A session is forked at the end of a turn, and %s.",
					input->event_id || input->run_id ? "that one has not ended"
									 : "none has ended yet"));
}

static bool check_workspace(const struct thread *source, int64_t seq, struct error *err)
{
	struct snapshot snapshot;
	struct error reason;

	if (!snapshot_load_as_of(source->db, source->session_pk, seq, INT64_MAX, &snapshot, err))
		return false;
	return !snapshot.pk || snapshot.status == SNAPSHOT_PENDING ||
	       snapshot_check_kept(&snapshot, &reason) ||
	       fail_code(err, ERR_CONFLICT, "workspace_not_kept",
			 "The workspace of that turn cannot be had. " WITHOUT_WORKSPACE " %s",
			 reason.message);
}

/* With the source's own changes to it, and the versions of skills that the source resolved. */
static bool inherit_agent(const struct thread *source, const struct thread *fork, struct error *err)
{
	static const char changes[] =
		"UPDATE session SET agent_override = (SELECT agent_override FROM session WHERE pk = ?1)"
		" WHERE pk = ?2";
	static const char skills[] =
		"INSERT INTO session_skill (session_pk, version_pk)"
		" SELECT ?2, version_pk FROM session_skill WHERE session_pk = ?1";

	return query_run(fork->db, changes, ARGS(source->session_pk, fork->session_pk), err) &&
	       query_run(fork->db, skills, ARGS(source->session_pk, fork->session_pk), err);
}

static bool create_session(const struct thread *source, const struct fork_input *input,
			   json_object *shown, struct thread *out, struct error *err)
{
	json_object *agent = json_get(shown, "agent");
	auto_json json_object *same_agent = json_object_new_object();
	struct session_input session = { .agent = input->agent ?: same_agent,
					 .environment_id = json_get_text(shown, "environment_id"),
					 .title = input->title ?: json_get_text(shown, "title"),
					 .metadata = input->metadata ?: json_get(shown, "metadata"),
					 .budget = json_get(shown, "budget"),
					 .api_key_pk = source->api_key_pk,
					 .inherits_skills = !input->agent };

	json_set(same_agent, "id", json_get(agent, "id"));
	json_set(same_agent, "version", json_get(agent, "version"));
	return session_create(source->db, source->project, &session, out, err) &&
	       (input->agent || inherit_agent(source, out, err));
}

static bool change_model(struct thread *fork, json_object *model, struct error *err)
{
	auto_json json_object *agent = NULL;
	auto_json json_object *patch = json_object_new_object();
	g_autoptr(GString) changed = g_string_new(NULL);

	json_set(patch, "model", model);
	return preset_check_choice(fork->db, fork->project, model, err) &&
	       thread_load_agent(fork->db, fork->pk, &agent, err) &&
	       definition_write(changed, json_get_text(agent, "id"), json_get_int(agent, "version"),
				agent, patch, err) &&
	       query_run(fork->db, "UPDATE session SET agent_override = ?2 WHERE pk = ?1",
			 ARGS(fork->session_pk, changed->str), err);
}

/* Those that it had by then, and has still. A file is the session's own, and so is copied too. */
static bool copy_resources(const struct thread *source, int64_t seq, struct thread *fork,
			   struct error *err)
{
	static const char stores[] =
		"INSERT INTO resource (session_pk, memory_store_pk, path, body)"
		" SELECT ?2, memory_store_pk, path, body FROM resource"
		" WHERE session_pk = ?1 AND memory_store_pk IS NOT NULL ORDER BY pk";
	static const char files[] =
		"SELECT json_group_array(json(body)) FROM (SELECT body FROM resource"
		" WHERE session_pk = ?1 AND file_pk IS NOT NULL AND seq < ?2 ORDER BY pk)";
	/* For a fork of the fork. */
	static const char seqs[] =
		"UPDATE resource SET seq = s.seq FROM resource s WHERE resource.session_pk = ?2"
		" AND s.session_pk = ?1 AND s.path = resource.path"
		" AND s.file_pk IS NOT NULL AND resource.file_pk IS NOT NULL";
	auto_stmt sqlite3_stmt *row =
		query_start(fork->db, files, ARGS(source->session_pk, seq), err);
	int64_t store_count;

	if (query_step(row, err) == QUERY_FAILED)
		return false;

	auto_json json_object *bodies = json_parse_stored(column_text(row, 0));

	query_release(&row);
	return query_run(fork->db, stores, ARGS(source->session_pk, fork->session_pk), err) &&
	       query_integer(fork->db, "SELECT changes()", NULL, &store_count, err) &&
	       resource_add_all(fork, bodies, err) &&
	       query_run(fork->db, seqs, ARGS(source->session_pk, fork->session_pk), err) &&
	       (!store_count || resource_publish(fork, err));
}

bool fork_create(const struct thread *source, const struct fork_input *input, struct thread *out,
		 struct run *run, struct error *err)
{
	static const char hide[] =
		"UPDATE session SET deleted_at = 0, forked_from = json_object('session_id', ?3,"
		" 'event_id', (SELECT id FROM event WHERE session_pk = ?2 AND seq = ?4), 'seq', ?4)"
		" WHERE pk = ?1";
	static const char begin[] =
		"INSERT INTO fork (pk, thread_pk, source_pk, source_thread_pk, seq, has_workspace)"
		" VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
	bool has_workspace = g_strcmp0(input->workspace, "empty") != 0;
	g_autoptr(GString) text = g_string_new(NULL);
	struct db *db = source->db;
	int64_t seq;

	if (!find_end(source, input, &seq, err) ||
	    (has_workspace && !check_workspace(source, seq, err)) ||
	    !session_write(db, source->session_pk, text, err))
		return false;

	auto_json json_object *shown = json_parse_stored(text->str);

	return create_session(source, input, shown, out, err) &&
	       query_run(db, hide,
			 ARGS(out->session_pk, source->session_pk, source->session_id.text, seq),
			 err) &&
	       (!input->model || change_model(out, input->model, err)) &&
	       copy_resources(source, seq, out, err) &&
	       query_run(db, begin,
			 ARGS(out->session_pk, out->pk, source->session_pk, source->pk, seq,
			      has_workspace),
			 err) &&
	       run_create(out, RUN_FORK, run, err);
}

bool fork_check_outcome(struct db *db, int64_t run_pk, struct error *err)
{
	struct run run;

	return run_load(db, run_pk, &run, err) &&
	       (run.kind != RUN_FORK || run.state == RUN_COMPLETED ||
		fail_code(err, ERR_CONFLICT, "workspace_not_kept",
			  "The snapshot of that turn's workspace failed. " WITHOUT_WORKSPACE));
}
