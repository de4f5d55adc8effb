#include "jobs/sandbox/fleet.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/emit.h"
#include "base/file.h"
#include "base/id.h"
#include "base/lock.h"
#include "core/stack.h"
#include "jobs/sandbox/bubblewrap.h"

#define SPARE_PREFIX "spare"

enum {
	SPARE_COUNT = 2,
	MAX_IDLE_SANDBOXES = 256,
	IDLE_TIMEOUT_MS = 30 * 60 * 1000,
	KEEPER_INTERVAL_MS = 10000,
};

/* The place of one sandbox, in the queue for its use. */
struct berth {
	struct id name;	       /* of its directory: a session's id, or a spare's */
	struct sandbox *box;   /* while it is idle, spare or borrowed */
	struct wakeup *wakeup; /* while it is wanted: of the run that waits */
	int64_t since_ms;      /* by the steady clock */
};

static struct {
	GMutex lock;
	GCond changed, released;
	GQueue berths[SANDBOX_USE_COUNT]; /* the oldest first */
	int64_t limit;
	struct id reclaiming; /* the session whose sandbox the keeper is stopping */
} fleet;

static char *directory_of(const char *name)
{
	return g_build_filename(stack.workspace.sandboxes, name, NULL);
}

/* The functions down to unmoor() need the lock. */

static int64_t count(enum sandbox_use use)
{
	return fleet.berths[use].length;
}

static void put(enum sandbox_use use, struct berth berth)
{
	berth.since_ms = clock_steady_ms();
	g_queue_push_tail(&fleet.berths[use], g_memdup2(&berth, sizeof(berth)));
}

static GList *find(enum sandbox_use use, const char *name)
{
	GList *link = fleet.berths[use].tail;

	while (link && strcmp(((struct berth *)link->data)->name.text, name) != 0)
		link = link->prev;
	return link;
}

/* Returns the berth's sandbox, if there is such a berth and it has one. */
static struct sandbox *vacate(enum sandbox_use use, const char *name)
{
	GList *link = find(use, name);
	g_autofree struct berth *berth = link ? link->data : NULL;

	if (!berth)
		return NULL;
	g_queue_delete_link(&fleet.berths[use], link);
	return berth->box;
}

static bool has_too_many_idle(void)
{
	int64_t needed = count(SANDBOX_BUSY) + count(SANDBOX_WANTED);

	return count(SANDBOX_IDLE) > CLAMP(fleet.limit - needed, 0, MAX_IDLE_SANDBOXES);
}

/* After any change: gives room to those who wait for it, and has the keeper make more. */
static void settle(void)
{
	while (count(SANDBOX_WANTED) &&
	       count(SANDBOX_BUSY) + count(SANDBOX_IDLE) + !!*fleet.reclaiming.text < fleet.limit) {
		g_autofree struct berth *wanted = g_queue_pop_head(&fleet.berths[SANDBOX_WANTED]);

		put(SANDBOX_BUSY, (struct berth){ .name = wanted->name });
		wakeup_signal(wanted->wakeup);
	}
	if (has_too_many_idle())
		g_cond_broadcast(&fleet.changed);
	for (int use = 0; use < SANDBOX_USE_COUNT; use++)
		stack.state->runner.sandboxes[use] = count(use);
}

/* Of a busy berth, or NULL. */
static struct sandbox *borrowed(const char *session_id)
{
	const GList *link = find(SANDBOX_BUSY, session_id);

	return link ? ((struct berth *)link->data)->box : NULL;
}

/* The session's idle sandbox, whose berth is now busy; or NULL, and then it has none at all. */
static struct sandbox *unmoor(const char *session_id)
{
	LOCK_SCOPE(&fleet.lock);

	for (;;) {
		if (borrowed(session_id))
			shutdown(sandbox_channel(borrowed(session_id)), SHUT_RDWR);
		if (!find(SANDBOX_BUSY, session_id) &&
		    strcmp(fleet.reclaiming.text, session_id) != 0)
			break;
		g_cond_wait(&fleet.released, &fleet.lock);
	}

	struct sandbox *box = vacate(SANDBOX_IDLE, session_id);

	if (box)
		put(SANDBOX_BUSY, (struct berth){ .name = id_from(session_id) });
	settle();
	return box;
}

/* Frees the session's busy berth. `box` becomes idle, unless it is NULL. */
static void release(const char *session_id, struct sandbox *box)
{
	LOCK_SCOPE(&fleet.lock);

	vacate(SANDBOX_BUSY, session_id);
	if (box)
		put(SANDBOX_IDLE, (struct berth){ id_from(session_id), .box = box });
	settle();
	g_cond_broadcast(&fleet.released);
}

/* Gets the session a busy berth, unless its run is cancelled first. */
static bool await_berth(const char *session_id, struct wakeup *wakeup)
{
	LOCK_SCOPE(&fleet.lock);

	put(SANDBOX_WANTED, (struct berth){ id_from(session_id), .wakeup = wakeup });
	settle();
	while (!find(SANDBOX_BUSY, session_id)) {
		if (wakeup->cancelled) {
			vacate(SANDBOX_WANTED, session_id);
			settle();
			return false;
		}
		g_mutex_unlock(&fleet.lock);
		wakeup_wait(wakeup, -1);
		g_mutex_lock(&fleet.lock);
	}
	return true;
}

static struct berth *take_spare(void)
{
	LOCK_SCOPE(&fleet.lock);

	g_cond_broadcast(&fleet.changed);
	return g_queue_pop_head(&fleet.berths[SANDBOX_SPARE]);
}

/* Mounts follow a directory when it is renamed, so the spare's becomes the session's. */
static struct sandbox *adopt_spare(const char *directory)
{
	g_autofree struct berth *spare =
		g_file_test(directory, G_FILE_TEST_EXISTS) ? NULL : take_spare();

	if (!spare)
		return NULL;

	g_autofree char *from = directory_of(spare->name.text);

	if (!rename(from, directory))
		return spare->box;
	sandbox_stop(spare->box);
	sandbox_remove_unused(from);
	return NULL;
}

void fleet_set_limit(int64_t sandboxes)
{
	LOCK_SCOPE(&fleet.lock);

	fleet.limit = sandboxes;
	settle();
}

bool fleet_take(const char *session_id, struct wakeup *wakeup, struct sandbox **out,
		struct error *err)
{
	g_autofree char *directory = directory_of(session_id);
	struct sandbox *box = unmoor(session_id);

	if (!box && !await_berth(session_id, wakeup))
		return fail(err, ERR_UNAVAILABLE, "The turn ended while it waited for a sandbox.");
	box = box ?: adopt_spare(directory);
	if (box && !sandbox_is_alive(box))
		g_clear_pointer(&box, sandbox_stop);
	if (!box && !sandbox_start(directory, &box, err)) {
		release(session_id, NULL);
		return false;
	}
	*out = box;
	return true;
}

void fleet_give_back(const char *session_id, struct sandbox *box)
{
	release(session_id, box);
}

void fleet_discard(const char *session_id, struct sandbox *box)
{
	sandbox_stop(box);
	release(session_id, NULL);
}

/* The turn that asked for the transfers may not have given it back yet. */
static struct sandbox *lend(const char *session_id)
{
	LOCK_SCOPE(&fleet.lock);

	while (find(SANDBOX_BUSY, session_id) || !strcmp(fleet.reclaiming.text, session_id))
		g_cond_wait(&fleet.released, &fleet.lock);

	struct sandbox *box = vacate(SANDBOX_IDLE, session_id);

	if (box)
		put(SANDBOX_BUSY, (struct berth){ id_from(session_id), .box = box });
	settle();
	return box;
}

bool fleet_borrow(const char *session_id, struct sandbox **out, struct error *err)
{
	g_autofree char *directory = directory_of(session_id);

	*out = lend(session_id);
	return *out || sandbox_start(directory, out, err);
}

/* Whether it was the session's own. Nobody cuts it off after this. */
static bool end_loan(const char *session_id, const struct sandbox *box)
{
	LOCK_SCOPE(&fleet.lock);

	if (borrowed(session_id) != box)
		return false;
	((struct berth *)find(SANDBOX_BUSY, session_id)->data)->box = NULL;
	return true;
}

void fleet_return(const char *session_id, struct sandbox *box)
{
	if (!end_loan(session_id, box))
		sandbox_stop(box);
	else if (sandbox_is_alive(box))
		fleet_give_back(session_id, box);
	else
		fleet_discard(session_id, box);
}

bool fleet_has_files(const char *session_id)
{
	g_autofree char *workspace =
		g_build_filename(stack.workspace.sandboxes, session_id, sandbox_mounts->name, NULL);

	return g_file_test(workspace, G_FILE_TEST_EXISTS);
}

void fleet_stop(const char *session_id)
{
	struct sandbox *box = unmoor(session_id);

	if (box)
		fleet_discard(session_id, box);
}

bool fleet_erase(const char *session_id, struct error *err)
{
	g_autofree char *directory = directory_of(session_id);

	fleet_stop(session_id);
	return file_remove_tree(directory, err);
}

void fleet_write(GString *out)
{
	LOCK_SCOPE(&fleet.lock);
	int64_t steady_to_wall_ms = clock_wall_ms() - clock_steady_ms();

	emit_object(out, NULL);
	emit_array(out, "data");
	for (int use = SANDBOX_BUSY; use <= SANDBOX_IDLE; use++) {
		for (const GList *link = fleet.berths[use].tail; link; link = link->prev) {
			const struct berth *berth = link->data;

			emit_object(out, NULL);
			emit_text(out, "type", "sandbox");
			emit_text(out, "session_id", berth->name.text);
			emit_text(out, "status", sandbox_use_names[use]);
			emit_time(out, "since", berth->since_ms + steady_to_wall_ms);
			emit_object_end(out);
		}
	}
	emit_array_end(out);
	emit_object_end(out);
}

static bool add_spare(struct error *err)
{
	struct id name = id_generate(SPARE_PREFIX);
	g_autofree char *directory = directory_of(name.text);
	struct sandbox *box;

	if (!sandbox_start(directory, &box, err)) {
		sandbox_remove_unused(directory);
		return false;
	}

	LOCK_SCOPE(&fleet.lock);
	put(SANDBOX_SPARE, (struct berth){ name, .box = box });
	return true;
}

static void remove_old_spares(void)
{
	g_autoptr(GDir) listing = g_dir_open(stack.workspace.sandboxes, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		if (!g_str_has_prefix(name, SPARE_PREFIX))
			continue;

		g_autofree char *directory = directory_of(name);

		sandbox_remove_unused(directory);
	}
}

/* Waits for something to do. Returns a sandbox to reclaim, or NULL if a spare is wanted. */
static struct berth *await_chore(int64_t no_spare_before_ms)
{
	LOCK_SCOPE(&fleet.lock);

	fleet.reclaiming = id_from(NULL);
	settle();
	g_cond_broadcast(&fleet.released);
	for (;;) {
		const struct berth *oldest = g_queue_peek_head(&fleet.berths[SANDBOX_IDLE]);
		int64_t now_ms = clock_steady_ms();

		if (oldest &&
		    (has_too_many_idle() || now_ms - oldest->since_ms > IDLE_TIMEOUT_MS)) {
			fleet.reclaiming = oldest->name;
			return g_queue_pop_head(&fleet.berths[SANDBOX_IDLE]);
		}
		if (count(SANDBOX_SPARE) < SPARE_COUNT && now_ms >= no_spare_before_ms)
			return NULL;
		g_cond_wait_until(&fleet.changed, &fleet.lock,
				  g_get_monotonic_time() +
					  KEEPER_INTERVAL_MS * G_TIME_SPAN_MILLISECOND);
	}
}

static void *keep(void *unused)
{
	struct stack_state *state = stack.state;
	int64_t no_spare_before_ms = 0;
	struct error err;

	g_strlcpy(state->sandbox_problem, add_spare(&err) ? "" : err.message,
		  sizeof(state->sandbox_problem));
	state->sandbox_probed = true;
	for (;;) {
		g_autofree struct berth *berth = await_chore(no_spare_before_ms);

		/* A failure goes unreported here: a session that starts its own will meet it. */
		if (berth)
			sandbox_stop(berth->box);
		else if (!add_spare(&err))
			no_spare_before_ms = clock_steady_ms() + KEEPER_INTERVAL_MS;
	}
	return NULL;
}

void fleet_init(void)
{
	remove_old_spares();
	g_thread_unref(g_thread_new("fleet", keep, NULL));
}
