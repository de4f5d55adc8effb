#include "jobs/worker.h"

#include <sys/eventfd.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "core/stack.h"
#include "jobs/fair_queue.h"
#include "jobs/ledger.h"
#include "jobs/loop/turn.h"
#include "jobs/tasks/forking.h"
#include "jobs/tasks/teardown.h"

enum { THREADS_BESIDE_TURNS = 64, MAX_IDLE_THREADS = 8 };

static job_executor *const executors[] = {
	[RUN_TURN] = turn_execute,
	[RUN_STOP_SANDBOX] = teardown_stop_sandbox,
	[RUN_PURGE_SESSION] = teardown_purge_session,
	[RUN_FORK] = forking_execute,
};

struct worker {
	int64_t thread_pk; /* first, as it is the key in `workers` */
	struct wakeup wakeup;
	/* Guarded by `lock`. */
	struct ticket ticket;
	int64_t run_pk;	 /* being executed */
	bool has_thread; /* without one, its ticket waits */
	bool woken;	 /* since it last looked for a run */
};

static GMutex lock;
static GHashTable *workers;
static struct fair_queue slots;
static unsigned busy_workers;
static bool winding_down;
static GThreadPool *threads;

/* The functions down to find_run() need `lock`. */

static void rouse(struct worker *worker)
{
	worker->woken = worker->has_thread;
	if (worker->has_thread)
		return;
	worker->has_thread = true;
	busy_workers++;
	/* If no OS thread can be started now, the work waits for one that is running. */
	g_thread_pool_push(threads, worker, NULL);
}

/* `awake` needs no rousing, and may be NULL. */
static void fill_slots(const struct worker *awake)
{
	for (struct ticket *ticket; (ticket = fair_queue_admit_next(&slots));) {
		struct worker *worker = (void *)((char *)ticket - offsetof(struct worker, ticket));

		if (worker != awake)
			rouse(worker);
	}
	stack.state->runner.turns = slots.admitted;
	stack.state->runner.turn_limit = slots.limit;
}

static void release_slot(struct worker *worker)
{
	fair_queue_release(&slots, &worker->ticket);
	fill_slots(NULL);
}

static bool get_slot(struct worker *worker, const struct due_run *run)
{
	struct ticket *ticket = &worker->ticket;

	if (ticket->state == TICKET_UNUSED)
		fair_queue_join(&slots, ticket, run->api_key_pk, run->agent_pk, run->pk);
	/* It had a slot in a runner that died. */
	if (run->was_running && !winding_down && ticket->state == TICKET_WAITING)
		fair_queue_admit(&slots, ticket);
	fill_slots(worker);
	return ticket->state == TICKET_ADMITTED;
}

static bool find_run(const struct worker *worker, struct due_run *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) && run_find_next(ledger.db, worker->thread_pk, out, err);
}

/*
 * Returns false if there is no run, or it has to wait for a slot. An interrupt from before this
 * moment is in the run's row, and a later one comes as a hint.
 */
static bool take_up(struct worker *worker, const struct due_run *run)
{
	LOCK_SCOPE(&lock);

	if (!run->needs_slot)
		release_slot(worker);
	if (!run->pk || (run->needs_slot && !get_slot(worker, run)))
		return false;
	worker->run_pk = run->pk;
	worker->wakeup.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	worker->wakeup.cancelled = false;
	worker->wakeup.deadline_ms = INT64_MAX;
	return true;
}

static void put_down(struct worker *worker)
{
	LOCK_SCOPE(&lock);

	worker->run_pk = 0;
	drop_fd(&worker->wakeup.fd);
	release_slot(worker);
}

static bool execute(struct worker *worker, const struct due_run *run, struct error *err)
{
	if (worker->wakeup.fd < 0)
		return fail_errno(err, "Cannot create an eventfd");
	return executors[run->kind](&(struct job){ worker->thread_pk, run->pk, &worker->wakeup },
				    err);
}

static bool execute_runs(struct worker *worker, struct error *err)
{
	struct due_run run;

	while (find_run(worker, &run, err)) {
		if (!take_up(worker, &run))
			return true;

		bool ok = execute(worker, &run, err);

		put_down(worker);
		if (!ok)
			break;
	}
	return false;
}

/* Gives up the OS thread. Returns false, and keeps it, if more work or a slot may have come. */
static bool retire(struct worker *worker, bool failed)
{
	LOCK_SCOPE(&lock);

	if (worker->woken && !failed) {
		worker->woken = false;
		return false;
	}
	busy_workers--;
	worker->has_thread = false;
	if (failed)
		release_slot(worker);
	if (worker->ticket.state == TICKET_UNUSED)
		g_hash_table_remove(workers, worker);
	return true;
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
	fair_queue_init(&slots);
	threads = g_thread_pool_new(work, NULL, THREADS_BESIDE_TURNS, false, NULL);
	g_thread_pool_set_max_unused_threads(MAX_IDLE_THREADS);
}

void workers_set_limit(int64_t turns)
{
	LOCK_SCOPE(&lock);

	slots.limit = winding_down ? 0 : turns;
	g_thread_pool_set_max_threads(
		threads, (int)MAX(slots.limit, slots.admitted) + THREADS_BESIDE_TURNS, NULL);
	fill_slots(NULL);
}

static struct worker *find_or_hire(int64_t thread_pk)
{
	struct worker *worker = g_hash_table_lookup(workers, &thread_pk);

	if (!worker) {
		worker = g_new(struct worker, 1);
		*worker = (struct worker){ .thread_pk = thread_pk, .wakeup.fd = -1 };
		g_hash_table_add(workers, worker);
	}
	return worker;
}

void worker_wake(int64_t thread_pk, int64_t interrupted_run_pk)
{
	LOCK_SCOPE(&lock);
	struct worker *worker = find_or_hire(thread_pk);

	if (interrupted_run_pk && interrupted_run_pk == worker->run_pk)
		wakeup_cancel(&worker->wakeup);
	rouse(worker);
}

void worker_wake_unless_queued(int64_t thread_pk)
{
	LOCK_SCOPE(&lock);
	struct worker *worker = find_or_hire(thread_pk);

	if (worker->ticket.state != TICKET_WAITING)
		rouse(worker);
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

unsigned workers_wind_down(bool pause)
{
	LOCK_SCOPE(&lock);

	winding_down = true;
	slots.limit = 0;
	if (pause)
		g_hash_table_foreach(workers, pause_worker, NULL);
	return busy_workers;
}
