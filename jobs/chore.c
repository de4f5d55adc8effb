#include "jobs/chore.h"

#include "base/clock.h"
#include "base/log.h"
#include "jobs/snapshots/pack.h"
#include "jobs/storage/evictor.h"
#include "jobs/storage/mirror.h"
#include "jobs/tasks/eraser.h"
#include "jobs/tasks/indexer.h"
#include "jobs/tasks/sweeper.h"

enum { MIN_BACKOFF_MS = 1000, MAX_BACKOFF_MS = 60000 };

static struct rota {
	const struct chore *chore;
	atomic_bool is_running; /* and its thread then owns the rest */
	int64_t backoff_ms, not_before_ms;
} rotas[] = {
	{ .chore = &sweeper_chore },	    { .chore = &sweeper_orphan_chore },
	{ .chore = &indexer_chore },	    { .chore = &indexer_scrub_chore },
	{ .chore = &mirror_upload_chore },  { .chore = &mirror_delete_chore },
	{ .chore = &mirror_recheck_chore }, { .chore = &evictor_chore },
	{ .chore = &eraser_chore },	    { .chore = &pack_chore },
};

static void note_failure(struct rota *rota, const struct error *err)
{
	log_warn("Cannot %s, and will try again: %s", rota->chore->name, err->message);
	rota->backoff_ms = CLAMP(2 * rota->backoff_ms, MIN_BACKOFF_MS, MAX_BACKOFF_MS);
	rota->not_before_ms = clock_steady_ms() + rota->backoff_ms;
}

static void *perform(void *data)
{
	struct rota *rota = data;
	struct error err;

	if (rota->chore->run(&err))
		rota->backoff_ms = 0;
	else
		note_failure(rota, &err);
	rota->is_running = false;
	return NULL;
}

static void start(struct rota *rota)
{
	rota->is_running = true;

	g_autoptr(GThread) thread = g_thread_try_new("chore", perform, rota, NULL);

	if (!thread)
		rota->is_running = false;
}

void chores_poll(struct db *db)
{
	for (struct rota *rota = rotas; rota < rotas + G_N_ELEMENTS(rotas); rota++) {
		struct error err;
		bool is_due;

		if (rota->is_running || clock_steady_ms() < rota->not_before_ms)
			continue;
		if (!rota->chore->is_due(db, &is_due, &err))
			note_failure(rota, &err);
		else if (is_due)
			start(rota);
	}
}
