#include "cli/server/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/log_file.h"
#include "cli/server/lineup.h"
#include "cli/server/nginx.h"
#include "cli/server/workspace_lock.h"
#include "core/settings.h"
#include "store/migrate.h"

enum {
	TICK_MS = 1000,
	STARTING_TICK_MS = 2,
	DRAINING_TICK_MS = 50,
	START_TIMEOUT_MS = 60000,
	STUCK_AFTER_TICKS = 30,
	STOP_TIMEOUT_MS = 10000,
};

static int watch_signals(void)
{
	struct sigaction hangup;
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, STACK_RESTART_SIGNAL);
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) /* not under nohup */
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	signal(SIGCHLD, SIG_DFL);
	return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void set_up_process(void)
{
	struct rlimit files;

	umask(S_IRWXG | S_IRWXO);
	signal(SIGPIPE, SIG_IGN);
	/* So that it can wait for the sandboxes of a runner that has gone. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
}

static bool share_state(struct supervisor *supervisor, int *fd, struct error *err)
{
	*fd = memfd_create("stack", MFD_CLOEXEC);
	if (*fd < 0 || ftruncate(*fd, sizeof(struct stack_state)))
		return fail_errno(err, "Cannot create shared memory");

	void *memory =
		mmap(NULL, sizeof(struct stack_state), PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);

	if (memory == MAP_FAILED)
		return fail_errno(err, "Cannot map shared memory");
	supervisor->state = memory;
	supervisor->state->started_at_ms = clock_wall_ms();
	log_follow_rotations(&supervisor->state->log_rotations);
	stack = (struct stack){ .state = memory, .workspace = *supervisor->workspace };
	return true;
}

static bool open_database(struct supervisor *supervisor, struct error *err)
{
	const struct workspace *workspace = supervisor->workspace;

	commit_state_init(&supervisor->state->commits);
	return db_open(workspace->database, &supervisor->state->commits, &supervisor->db, err) &&
	       migrate(supervisor->db, err) && file_sync_directory(workspace->paths.state, err);
}

bool supervisor_open(struct supervisor *supervisor, const struct workspace *workspace,
		     const char *host, int port, struct error *err)
{
	int lock_fd, state_fd; /* these, like the inboxes, stay open until the process exits */

	*supervisor = (struct supervisor){
		.workspace = workspace, .janitor.pipe = -1, .upstreams = { -1, -1 }, .signals = -1
	};
	set_up_process();
	if (!workspace_make_state(workspace, err) || !workspace_lock(workspace, &lock_fd, err))
		return false;
	log_open("supervisor", workspace->paths.log);
	if (!janitor_start(&supervisor->janitor, err))
		return false;
	supervisor->signals = watch_signals();
	return listener_open_tcp(host, port, &supervisor->listener, err) &&
	       share_state(supervisor, &state_fd, err) && open_database(supervisor, err) &&
	       lineup_describe(supervisor, state_fd, lock_fd, err);
}

#define each_child(child, supervisor)                                                              \
	for (struct child *child = (supervisor)->children;                                         \
	     child < (supervisor)->children + (supervisor)->child_count; child++)

static void tell_janitor(struct supervisor *supervisor, const struct child *child)
{
	if (child == &supervisor->children[CHILD_NGINX])
		janitor_watch(&supervisor->janitor, WARD_NGINX, child->pid);
	if (child == &supervisor->children[CHILD_RUNNER])
		janitor_watch(&supervisor->janitor, WARD_RUNNER, child->pid);
}

static bool start_child(struct supervisor *supervisor, struct child *child, struct error *err)
{
	if (!child_start(child, err))
		return false;
	tell_janitor(supervisor, child);
	return true;
}

static void note_change(struct supervisor *supervisor, struct child *child, const siginfo_t *change)
{
	if (change->si_code == CLD_STOPPED) {
		log_warn("%s was stopped, and is replaced.", child->name);
		child_signal(child, SIGKILL);
		return;
	}

	bool is_expected = supervisor->stopping || (child->is_on_demand && !change->si_status);

	supervisor->state->metrics.replaced_processes += !is_expected;
	if (!is_expected)
		log_warn("%s ended with %s %d.", child->name,
			 change->si_code == CLD_EXITED ? "status" : "signal", change->si_status);
	child_ended(child);
	tell_janitor(supervisor, child);
}

/* Returns whether any process at all is left. */
static bool reap(struct supervisor *supervisor)
{
	const int events = WEXITED | WSTOPPED | WNOHANG;

	for (;;) {
		siginfo_t change = { 0 };

		if (waitid(P_ALL, 0, &change, events | WNOWAIT))
			return false;
		if (!change.si_pid)
			return true;
		each_child(child, supervisor) {
			if (child->pid == change.si_pid)
				note_change(supervisor, child, &change);
		}
		waitid(P_PID, change.si_pid, &change,
		       WNOHANG | (change.si_code == CLD_STOPPED ? WSTOPPED : WEXITED));
	}
}

/* One that could be started now for an upload, or NULL. */
static struct child *find_reserve(struct supervisor *supervisor)
{
	each_child(child, supervisor) {
		if (child->is_on_demand && !child->pid && clock_steady_ms() >= child->restart_ms)
			return supervisor->is_serving ? child : NULL;
	}
	return NULL;
}

/* Sleeps until a signal, an upload or the timeout. Returns as reap() does. */
static bool await_news(struct supervisor *supervisor, int64_t timeout_ms)
{
	struct child *reserve = find_reserve(supervisor);
	struct pollfd polls[] = { { supervisor->signals, POLLIN, 0 },
				  { reserve ? supervisor->upstreams.intake : -1, POLLIN, 0 } };
	struct signalfd_siginfo signal;
	struct error err;

	poll(polls, G_N_ELEMENTS(polls), (int)MAX(timeout_ms, 0));
	if (polls[1].revents && !child_start(reserve, &err))
		log_error("%s", err.message);
	while (read(supervisor->signals, &signal, sizeof(signal)) > 0) {
		bool restarts = signal.ssi_signo == STACK_RESTART_SIGNAL;

		if (signal.ssi_signo == SIGCHLD || (restarts && supervisor->stopping))
			continue;
		/* Asked twice to stop, it does not wait for turns. */
		supervisor->hurried = supervisor->stopping && !supervisor->restarting;
		supervisor->restarting = restarts;
		supervisor->stopping = true;
	}
	return reap(supervisor);
}

static size_t count_running(const struct supervisor *supervisor, size_t first)
{
	size_t count = 0;

	for (size_t i = first; i < supervisor->child_count; i++)
		count += supervisor->children[i].pid != 0;
	return count;
}

bool supervisor_start(struct supervisor *supervisor, struct error *err)
{
	const struct stack_state *state = supervisor->state;
	int64_t deadline_ms = clock_steady_ms() + START_TIMEOUT_MS;

	each_child(child, supervisor) {
		if (!child->is_on_demand && !start_child(supervisor, child, err))
			return false;
	}
	while (!state->sandbox_probed || !state->runner_beat_ms || !state->relay_beat_ms ||
	       !nginx_is_ready(supervisor->janitor.directory)) {
		await_news(supervisor, STARTING_TICK_MS);
		if (count_running(supervisor, 0) < supervisor->child_count - INTAKE_SIZE ||
		    clock_steady_ms() > deadline_ms)
			return fail(err, ERR_INTERNAL,
				    "The server did not start. See above, or %s.",
				    supervisor->workspace->paths.log);
	}
	return true;
}

/* Ticks are counted rather than time, so that a machine that was paused accuses nobody. */
static void kill_the_stuck(struct supervisor *supervisor)
{
	const struct commit_state *commits = &supervisor->state->commits;

	each_child(child, supervisor) {
		bool writing = child->pid && child->pid == commits->writer_pid;
		int64_t sign = writing		? commits->writer_since_ms
			       : child->beat_ms ? *child->beat_ms
						: 0;

		child->silent_ticks =
			sign && sign == child->last_sign ? child->silent_ticks + 1 : 0;
		child->last_sign = sign;
		if (child->pid && child->silent_ticks >= STUCK_AFTER_TICKS) {
			log_error("%s is stuck, and is replaced.", child->name);
			child->silent_ticks = 0;
			child_signal(child, SIGKILL);
		}
	}
}

/* Waits for the children from `first` on, and kills them if they take too long. */
static void await_exit(struct supervisor *supervisor, size_t first)
{
	int64_t deadline_ms = clock_steady_ms() + STOP_TIMEOUT_MS;

	while (count_running(supervisor, first)) {
		await_news(supervisor, TICK_MS);
		for (size_t i = first;
		     i < supervisor->child_count && clock_steady_ms() > deadline_ms; i++)
			child_signal(&supervisor->children[i], SIGKILL);
	}
}

/* After a failed sync the cache may show pages that the disk lacks, so all starts from the disk. */
static bool recover(struct supervisor *supervisor, struct error *err)
{
	supervisor->is_serving = false;
	log_error("A sync of the database failed. Restarting from what is on disk.");
	for (size_t i = CHILD_RELAY; i < supervisor->child_count; i++)
		child_signal(&supervisor->children[i], SIGKILL);
	await_exit(supervisor, CHILD_RELAY);
	db_discard_cached_log(supervisor->db);
	g_clear_pointer(&supervisor->db, db_close);
	return open_database(supervisor, err);
}

/* Returns when the next is due, if that is sooner than `next_ms`. */
static int64_t restart_the_dead(struct supervisor *supervisor, int64_t next_ms)
{
	each_child(child, supervisor) {
		struct error err;

		if (child->is_on_demand)
			continue;
		if (!child->pid && clock_steady_ms() >= child->restart_ms &&
		    !start_child(supervisor, child, &err))
			log_error("%s", err.message);
		if (!child->pid)
			next_ms = MIN(next_ms, child->restart_ms);
	}
	return next_ms;
}

bool supervisor_run(struct supervisor *supervisor, struct error *err)
{
	int64_t tick_ms = 0;

	while (!supervisor->stopping) {
		if (supervisor->state->commits.sync_failed && !recover(supervisor, err))
			return false;
		supervisor->is_serving = true;
		if (clock_steady_ms() >= tick_ms) {
			tick_ms = clock_steady_ms() + TICK_MS;
			kill_the_stuck(supervisor);
			supervisor->state->log_rotations +=
				log_file_rotate(supervisor->workspace->paths.log);
		}

		int64_t next_ms = restart_the_dead(supervisor, tick_ms);

		await_news(supervisor, next_ms - clock_steady_ms());
	}
	return true;
}

static int64_t load_drain_ms(struct db *db)
{
	struct error err;
	auto_txn struct db *txn = db ? db_begin_read(db, &err) : NULL;
	auto_settings struct settings settings = { 0 };

	return txn && settings_load(txn, &settings, &err) ? settings.limits.drain_seconds * 1000
							  : 0;
}

/* The API stays up meanwhile, so that clients see their turns end and can interrupt them. */
static void drain_runner(struct supervisor *supervisor)
{
	const struct child *runner = &supervisor->children[CHILD_RUNNER];
	int64_t drain_ms = load_drain_ms(supervisor->db);
	int64_t start_ms = clock_steady_ms();
	bool announced = false;

	child_signal(runner, SIGTERM);
	while (runner->pid) {
		await_news(supervisor, DRAINING_TICK_MS);

		int64_t spent_ms = clock_steady_ms() - start_ms;

		if (spent_ms > drain_ms + STOP_TIMEOUT_MS)
			child_signal(runner, SIGKILL);
		else if (supervisor->hurried)
			child_signal(runner, SIGTERM);
		if (runner->pid && !announced && spent_ms > TICK_MS) {
			announced = true;
			g_printerr(
				"Waiting for running turns. Press Ctrl-C again to leave them for the next start.\n");
		}
	}
}

void supervisor_close(struct supervisor *supervisor)
{
	int64_t deadline_ms;

	/* From the back to the front, so that every request that was taken gets its reply. */
	supervisor->stopping = true;
	drain_runner(supervisor);
	supervisor->is_serving = false;
	shutdown(supervisor->upstreams.pool, SHUT_RD);
	shutdown(supervisor->upstreams.intake, SHUT_RD);
	await_exit(supervisor, CHILD_FIRST_POOL);
	child_signal(&supervisor->children[CHILD_RELAY], SIGTERM);
	await_exit(supervisor, CHILD_RELAY);
	child_signal(&supervisor->children[CHILD_NGINX], SIGQUIT); /* which lets replies finish */
	await_exit(supervisor, CHILD_NGINX);

	if (supervisor->db && supervisor->restarting)
		keyring_export(supervisor->db);
	if (supervisor->db && !supervisor->state->commits.sync_failed)
		db_checkpoint(supervisor->db);
	db_close(supervisor->db);
	janitor_dismiss(&supervisor->janitor);
	deadline_ms = clock_steady_ms() + STOP_TIMEOUT_MS;
	for (bool left = reap(supervisor); left && clock_steady_ms() < deadline_ms;)
		left = await_news(supervisor, TICK_MS);
	each_child(child, supervisor)
		g_strfreev(child->argv);
	g_strfreev(supervisor->runner_environment);
}
