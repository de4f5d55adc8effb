/*
 * The job runner executes the rows of `runs`. It alone calls out, and its launcher alone spawns.
 * This thread only hands out work. The runner may end at any moment: its sandboxes end with it,
 * and its successor takes up every unfinished run.
 */
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "base/channel.h"
#include "base/clock.h"
#include "base/log.h"
#include "core/notice.h"
#include "core/run_control.h"
#include "core/settings.h"
#include "core/stack.h"
#include "jobs/chore.h"
#include "jobs/errand.h"
#include "jobs/ledger.h"
#include "jobs/net/http.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/sandbox/launcher.h"
#include "jobs/snapshots/curator.h"
#include "jobs/worker.h"

enum {
	POLL_INTERVAL_MS = 1000,
	DRAIN_INTERVAL_MS = 10,
	THREAD_STACK_BYTES = 1 << 20,
	MALLOC_ARENAS = 2
};

/* There is a thread for each active run, so what a thread costs matters. */
static void slim_threads(void)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
	pthread_setattr_default_np(&attributes);
	pthread_attr_destroy(&attributes);
	mallopt(M_ARENA_MAX, MALLOC_ARENAS);
}

/* Finds what hints did not bring: work from before a restart, and hints that were lost. */
static bool wake_due_runs(struct db *db, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = run_scan_due(db, err);
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		int64_t thread_pk = column_int(stmt, RUN_SCAN_THREAD_PK);

		if (column_int(stmt, RUN_SCAN_NEEDS_SLOT))
			worker_wake_unless_queued(thread_pk);
		else
			worker_wake(thread_pk, column_int(stmt, RUN_SCAN_INTERRUPTED_PK));
	}
	return step == QUERY_DONE;
}

static void apply_limits(struct db *db)
{
	auto_settings struct settings settings = { 0 };
	struct error err;
	bool is_drained;

	if (!settings_load(db, &settings, &err) || !run_control_is_drained(db, &is_drained, &err)) {
		log_error("Cannot read the settings: %s", err.message);
		return;
	}
	workers_set_limit(is_drained ? 0 : settings.limits.max_concurrent_runs);
	fleet_set_limit(settings.limits.max_sandboxes);
}

static void take_notice(struct db *db)
{
	static struct {
		struct runner_notice notice;
		char errand[NOTICE_MAX_ERRAND_BYTES];
	} message;
	int pipe = -1;
	ssize_t size =
		channel_receive(STACK_FD_INBOX, &message, sizeof(message), &pipe, 1, MSG_DONTWAIT);

	if (size == sizeof(message.notice) && message.notice.snapshot_session_pk)
		curator_wake(message.notice.snapshot_session_pk);
	else if (size == sizeof(message.notice) && !message.notice.thread_pk)
		apply_limits(db);
	else if (size == sizeof(message.notice))
		worker_wake(message.notice.thread_pk, message.notice.interrupted_run_pk);
	else if (pipe >= 0)
		errand_start(message.errand, size - sizeof(message.notice), pipe);
}

/* Call before any thread exists, so that all of them leave the signal to this descriptor. */
static int watch_for_terminate(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC);
}

enum { INBOX, LAUNCHER, TERMINATE, POLL_COUNT };

struct dispatcher {
	struct db *db;
	struct pollfd polls[POLL_COUNT];
	int64_t next_poll_ms;
};

/* Hands out work for up to `timeout_ms`. Returns false on SIGTERM, or if the launcher has died. */
static bool dispatch(struct dispatcher *dispatcher, int64_t timeout_ms)
{
	struct pollfd *polls = dispatcher->polls;
	int64_t now_ms = clock_steady_ms();
	struct signalfd_siginfo signal;
	struct error err;

	if (now_ms >= dispatcher->next_poll_ms) {
		dispatcher->next_poll_ms = now_ms + POLL_INTERVAL_MS;
		stack.state->runner_beat_ms = now_ms;
		apply_limits(dispatcher->db);
		workers_cancel_overdue();
		chores_poll(dispatcher->db);
		if (!wake_due_runs(dispatcher->db, &err) || !curator_poll(dispatcher->db, &err))
			log_error("Cannot look for runs: %s", err.message);
	}
	if (poll(polls, POLL_COUNT, (int)MIN(timeout_ms, dispatcher->next_poll_ms - now_ms)) <= 0)
		return true;
	take_notice(dispatcher->db);
	if (polls[TERMINATE].revents)
		return read(polls[TERMINATE].fd, &signal, sizeof(signal)) < 0;
	return !polls[LAUNCHER].revents;
}

static int64_t drain_limit_ms(struct db *db)
{
	auto_settings struct settings settings = { 0 };
	struct error err;

	if (!settings_load(db, &settings, &err))
		log_error("Cannot read the settings: %s", err.message);
	return settings.limits.drain_seconds * 1000;
}

/*
 * Turns get a third of the time in which to finish, and the rest to finish the step that they are
 * in, so that hardly any command is cut off. Another SIGTERM ends the wait.
 */
static void drain(struct dispatcher *dispatcher)
{
	int64_t limit_ms = drain_limit_ms(dispatcher->db), start_ms = clock_steady_ms();

	for (int64_t spent_ms = 0;
	     workers_wind_down(spent_ms >= limit_ms / 3) && spent_ms < limit_ms;
	     spent_ms = clock_steady_ms() - start_ms) {
		if (!dispatch(dispatcher, DRAIN_INTERVAL_MS))
			break;
	}
}

int main(int argc, char **argv)
{
	struct error err;
	int launcher;

	stack_join("runner", argc, argv);
	/* First, while there is one thread and no connection for it to inherit. */
	if (!launcher_start(&launcher, &err)) {
		log_error("%s", err.message);
		return EXIT_FAILURE;
	}

	int terminate = watch_for_terminate();
	struct db *db = stack_connect();

	slim_threads();
	fleet_init();
	ledger_init(db);
	http_init();
	workers_init();
	curator_init();
	errands_init();

	struct dispatcher dispatcher = {
		db,
		.polls = { [INBOX] = { .fd = STACK_FD_INBOX, .events = POLLIN },
			   [LAUNCHER] = { .fd = launcher },
			   [TERMINATE] = { .fd = terminate, .events = POLLIN } },
	};

	while (dispatch(&dispatcher, POLL_INTERVAL_MS))
		;

	bool ok = dispatcher.polls[TERMINATE].revents;

	if (ok)
		drain(&dispatcher);
	else
		log_error("The sandbox launcher has gone.");
#ifdef __SANITIZE_ADDRESS__
	__lsan_do_leak_check();
#endif
	/* Not exit(), which would take libraries apart under the threads that are using them. */
	_exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}
