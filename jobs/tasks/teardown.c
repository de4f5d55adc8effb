#include "jobs/tasks/teardown.h"

#include "base/log.h"
#include "core/session.h"
#include "jobs/ledger.h"
#include "jobs/loop/history.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/snapshots/curator.h"
#include "jobs/tasks/forking.h"

/* Only the keys and ids of *thread outlast the transaction. */
static bool move_run(const struct job *job, enum run_state state, struct thread *thread,
		     struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	int64_t stalls;

	if (!ledger_write(&ledger, job->thread_pk, job->run_pk, err))
		return false;
	*thread = ledger.thread;
	return (state == RUN_RUNNING ? run_claim(&ledger.thread, &ledger.run, &stalls, err)
				     : run_save(&ledger.thread, &ledger.run, state, err)) &&
	       ledger_commit(&ledger, err);
}

bool teardown_stop_sandbox(const struct job *job, struct error *err)
{
	struct thread thread;

	if (!move_run(job, RUN_RUNNING, &thread, err))
		return false;
	fleet_stop(thread.session_id.text);
	return move_run(job, RUN_COMPLETED, &thread, err);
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
	struct thread thread;

	if (!move_run(job, RUN_RUNNING, &thread, err))
		return false;
	/* Were the deletion lost to a power cut, the session would come back without its files. */
	ledger_await_durable();
	fleet_stop(thread.session_id.text);
	if (!forking_await_source(thread.session_pk, job->wakeup, err) ||
	    !curator_dismiss(thread.session_pk, job->wakeup, err))
		return false;

	bool erased = fleet_erase(thread.session_id.text, err);

	if (!erased)
		log_error("The files of %s are left behind: %s", thread.session_id.text,
			  err->message);
	return purge_history(job, err) &&
	       move_run(job, erased ? RUN_COMPLETED : RUN_FAILED, &thread, err);
}
