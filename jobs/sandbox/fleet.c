#include "jobs/sandbox/fleet.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/id.h"
#include "base/lock.h"
#include "core/stack.h"

#define SPARE_PREFIX "spare"

enum {
	SPARE_COUNT = 2,
	MAX_IDLE_SANDBOXES = 256,
	IDLE_TIMEOUT_MS = 30 * 60 * 1000,
	KEEPER_INTERVAL_MS = 10000,
};

/* A sandbox that nobody is using. */
struct berth {
	struct id name; /* of its directory: a session's id, or a spare's */
	struct sandbox *box;
	int64_t since_ms;
};

static struct {
	GMutex lock;
	GCond changed;
	GQueue spares;
	GQueue idle;	      /* the longest idle first */
	struct id reclaiming; /* the session whose sandbox the keeper is stopping */
} fleet;

static char *directory_of(const char *name)
{
	return g_build_filename(stack.workspace.sandboxes, name, NULL);
}

static void moor(GQueue *queue, const char *name, struct sandbox *box)
{
	struct berth berth = { id_from(name), box, clock_steady_ms() };

	LOCK_SCOPE(&fleet.lock);
	g_queue_push_tail(queue, g_memdup2(&berth, sizeof(berth)));
	if (fleet.idle.length > MAX_IDLE_SANDBOXES)
		g_cond_broadcast(&fleet.changed);
}

/* The session's idle sandbox, or NULL, and then it has none at all. */
static struct sandbox *unmoor(const char *session_id)
{
	LOCK_SCOPE(&fleet.lock);

	while (!strcmp(fleet.reclaiming.text, session_id))
		g_cond_wait(&fleet.changed, &fleet.lock);
	for (GList *link = fleet.idle.tail; link; link = link->prev) {
		struct berth *berth = link->data;
		struct sandbox *box = berth->box;

		if (strcmp(berth->name.text, session_id) != 0)
			continue;
		g_queue_delete_link(&fleet.idle, link);
		g_free(berth);
		return box;
	}
	return NULL;
}

static struct berth *take_spare(void)
{
	LOCK_SCOPE(&fleet.lock);

	g_cond_broadcast(&fleet.changed);
	return g_queue_pop_head(&fleet.spares);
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

bool fleet_take(const char *session_id, struct wakeup *wakeup, struct sandbox **out,
		struct error *err)
{
	g_autofree char *directory = directory_of(session_id);
	struct sandbox *box = unmoor(session_id) ?: adopt_spare(directory);

	if (box && sandbox_is_alive(box)) {
		*out = box;
		return true;
	}
	if (box)
		sandbox_stop(box);
	return sandbox_start(directory, out, err);
}

void fleet_give_back(const char *session_id, struct sandbox *box)
{
	moor(&fleet.idle, session_id, box);
}

void fleet_discard(const char *session_id, struct sandbox *box)
{
	sandbox_stop(box);
}

void fleet_stop(const char *session_id)
{
	struct sandbox *box = unmoor(session_id);

	if (box)
		sandbox_stop(box);
}

bool fleet_erase(const char *session_id, struct error *err)
{
	g_autofree char *directory = directory_of(session_id);

	fleet_stop(session_id);
	return file_remove_tree(directory, err);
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
	moor(&fleet.spares, name.text, box);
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
	g_cond_broadcast(&fleet.changed);
	for (;;) {
		const struct berth *oldest = g_queue_peek_head(&fleet.idle);
		int64_t now_ms = clock_steady_ms();

		if (oldest && (fleet.idle.length > MAX_IDLE_SANDBOXES ||
			       now_ms - oldest->since_ms > IDLE_TIMEOUT_MS)) {
			fleet.reclaiming = oldest->name;
			return g_queue_pop_head(&fleet.idle);
		}
		if (fleet.spares.length < SPARE_COUNT && now_ms >= no_spare_before_ms)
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
