#include "jobs/tasks/teardown.h"

#include "base/log.h"
#include "core/session.h"
#include "jobs/ledger.h"
#include "jobs/loop/history.h"
#include "jobs/sandbox/fleet.h"

static bool move_run(const struct job *job, enum run_state state, struct id *session_id,
		     struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	int64_t stalls;

	if (!ledger_write(&ledger, job->thread_pk, job->run_pk, err))
		return false;
	*session_id = ledger.thread.session_id;
	return (state == RUN_RUNNING ? run_claim(&ledger.thread, &ledger.run, &stalls, err)
				     : run_save(&ledger.thread, &ledger.run, state, err)) &&
	       ledger_commit(&ledger, err);
}

bool teardown_stop_sandbox(const struct job *job, struct error *err)
{
	struct id session_id;

	if (!move_run(job, RUN_RUNNING, &session_id, err))
		return false;
	fleet_stop(session_id.text);
	return move_run(job, RUN_COMPLETED, &session_id, err);
}

/* A batch at a time, so that a long history never holds up other writers. */
static bool purge_history(const struct job *job, struct error *err)
{
	for (bool done = false; !done;) {
		auto_ledger struct ledger ledger = { 0 };

		if (!ledger_write(&ledger, job->thread_pk, job->run_pk, err) ||
		    !session_purge_some(&ledger.thread, &done, err) || !ledger_commit(&ledger, err))
			return false;
	}
	history_forget(job->thread_pk);
	return true;
}

bool teardown_purge_session(const struct job *job, struct error *err)
{
	struct id session_id;

	if (!move_run(job, RUN_RUNNING, &session_id, err))
		return false;
	/* Were the deletion lost to a power cut, the session would come back without its files. */
	ledger_await_durable();

	bool erased = fleet_erase(session_id.text, err);

	if (!erased)
		log_error("The files of %s are left behind: %s", session_id.text, err->message);
	return purge_history(job, err) &&
	       move_run(job, erased ? RUN_COMPLETED : RUN_FAILED, &session_id, err);
}
