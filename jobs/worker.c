#include "jobs/worker.h"

#include <sys/eventfd.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "jobs/ledger.h"
#include "jobs/loop/turn.h"
#include "jobs/tasks/teardown.h"

enum { MAX_WORKERS = 2048, MAX_IDLE_WORKERS = 8 };

static job_executor *const executors[] = {
	[RUN_TURN] = turn_execute,
	[RUN_STOP_SANDBOX] = teardown_stop_sandbox,
	[RUN_PURGE_SESSION] = teardown_purge_session,
};

struct worker {
	int64_t thread_pk; /* first, as it is the key in `workers` */
	struct wakeup wakeup;
	/* Guarded by `lock`. */
	int64_t run_pk; /* being executed */
	bool woken;	/* since it last looked for a run */
};

static GMutex lock;
static GHashTable *workers;
static GThreadPool *threads;
static atomic_bool draining;

static bool find_run(const struct worker *worker, struct run *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) && run_find_next(ledger.db, worker->thread_pk, out, err);
}

/* An interrupt from before this moment is in the run's row, and a later one comes as a hint. */
static void take_up(struct worker *worker, int64_t run_pk)
{
	LOCK_SCOPE(&lock);

	worker->run_pk = run_pk;
	worker->wakeup.cancelled = false;
	worker->wakeup.deadline_ms = INT64_MAX;
}

static bool execute_runs(struct worker *worker, struct error *err)
{
	struct run run;

	worker->wakeup.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (worker->wakeup.fd < 0)
		return fail_errno(err, "Cannot create an eventfd");
	while (find_run(worker, &run, err)) {
		if (!run.pk || (draining && run.kind == RUN_TURN && !*run.interrupt_id.text))
			return true;
		take_up(worker, run.pk);
		if (!executors[run.kind](
			    &(struct job){ worker->thread_pk, run.pk, &worker->wakeup }, err))
			break;
	}
	return false;
}

/* Returns false, and stays, if more work may have come. */
static bool retire(struct worker *worker, bool failed)
{
	LOCK_SCOPE(&lock);
	bool stays = worker->woken && !failed;

	worker->run_pk = 0;
	worker->woken = false;
	drop_fd(&worker->wakeup.fd);
	return !stays && g_hash_table_remove(workers, worker);
}

static void work(void *data, void *unused)
{
	struct error err;
	bool ok;

	do {
		ok = execute_runs(data, &err);
		if (!ok)
			log_error("A run is held up, and will be tried again: %s", err.message);
	} while (!retire(data, !ok));
}

void workers_init(void)
{
	workers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	threads = g_thread_pool_new(work, NULL, MAX_WORKERS, false, NULL);
	g_thread_pool_set_max_unused_threads(MAX_IDLE_WORKERS);
}

/* Returns the worker if it is a new one. */
static struct worker *wake_or_hire(int64_t thread_pk, int64_t interrupted_run_pk)
{
	LOCK_SCOPE(&lock);
	struct worker *worker = g_hash_table_lookup(workers, &thread_pk);

	if (worker) {
		worker->woken = true;
		if (interrupted_run_pk && interrupted_run_pk == worker->run_pk)
			wakeup_cancel(&worker->wakeup);
		return NULL;
	}
	worker = g_new(struct worker, 1);
	*worker = (struct worker){ .thread_pk = thread_pk, .wakeup.fd = -1 };
	g_hash_table_add(workers, worker);
	return worker;
}

void worker_wake(int64_t thread_pk, int64_t interrupted_run_pk)
{
	struct worker *hired = wake_or_hire(thread_pk, interrupted_run_pk);

	/* If no OS thread can be started now, the work waits for one that is running. */
	if (hired)
		g_thread_pool_push(threads, hired, NULL);
}

static void cancel_if_overdue(void *key, void *value, void *unused)
{
	struct worker *worker = value;

	if (worker->run_pk && clock_steady_ms() >= worker->wakeup.deadline_ms)
		wakeup_cancel(&worker->wakeup);
}

void workers_cancel_overdue(void)
{
	LOCK_SCOPE(&lock);

	g_hash_table_foreach(workers, cancel_if_overdue, NULL);
}

static void pause_worker(void *key, void *value, void *unused)
{
	struct worker *worker = value;

	if (worker->run_pk && !atomic_exchange(&worker->wakeup.pausing, true))
		wakeup_signal(&worker->wakeup);
}

unsigned workers_drain(bool pause)
{
	LOCK_SCOPE(&lock);

	draining = true;
	if (pause)
		g_hash_table_foreach(workers, pause_worker, NULL);
	return g_hash_table_size(workers);
}
