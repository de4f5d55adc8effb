#include "jobs/memory/mounts.h"

#include "base/log.h"
#include "core/memory_mount.h"
#include "core/stack.h"
#include "jobs/ledger.h"
#include "jobs/memory/pull.h"
#include "jobs/memory/push.h"
#include "jobs/sandbox/fleet.h"

struct memory_mounts {
	struct replica *replicas[MEMORY_MAX_MOUNTS + 1]; /* ends with NULL */
	char *directory;				 /* the sandbox's, on the host */
	GString *notes;
};

#define each_replica(replica, mounts)                                                              \
	for (struct replica **replica##_at = (mounts)->replicas, *replica;                         \
	     (replica = *replica##_at); replica##_at++)

void memory_mounts_free(struct memory_mounts *mounts)
{
	if (!mounts)
		return;
	each_replica(replica, mounts)
		replica_free(replica);
	g_free(mounts->directory);
	g_string_free(mounts->notes, true);
	g_free(mounts);
}

static bool load(struct workbench *workbench, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	auto_stmt sqlite3_stmt *stmt =
		ledger_read(&ledger, err) ? memory_mount_scan(ledger.db, workbench->session_pk, err)
					  : NULL;
	enum query_step step = query_step(stmt, err);

	if (step != QUERY_ROW)
		return step == QUERY_DONE;

	struct memory_mounts *mounts = g_new0(struct memory_mounts, 1);

	mounts->directory =
		g_build_filename(stack.workspace.sandboxes, workbench->session_id.text, NULL);
	mounts->notes = g_string_new(NULL);
	for (int i = 0; i < MEMORY_MAX_MOUNTS && step == QUERY_ROW; i++) {
		mounts->replicas[i] = replica_new(stmt, mounts->notes);
		step = query_step(stmt, err);
	}
	if (step == QUERY_FAILED)
		memory_mounts_free(mounts);
	else
		workbench->memory = mounts;
	return step != QUERY_FAILED;
}

static bool has_directories(struct memory_mounts *mounts)
{
	each_replica(replica, mounts) {
		if (replica->is_writable && !sandbox_has_memory(mounts->directory, replica->slug))
			return false;
	}
	return true;
}

bool memory_mounts_before_start(struct workbench *workbench, struct error *err)
{
	if (!workbench->memory && !load(workbench, err))
		return false;
	if (!workbench->memory)
		return true;
	/* An idle sandbox would go on showing a directory that has been removed. */
	if (!has_directories(workbench->memory))
		fleet_stop(workbench->session_id.text);
	each_replica(replica, workbench->memory) {
		replica->is_watched = false;
		if (replica->is_writable &&
		    !sandbox_add_memory(workbench->memory->directory, replica->slug, err))
			return false;
	}
	return true;
}

/* A directory that the host has lost looks, from inside, as if the agent had emptied it. */
static bool take_sound_sandbox(struct workbench *workbench, struct error *err)
{
	if (workbench->box && !has_directories(workbench->memory))
		fleet_discard(workbench->session_id.text, g_steal_pointer(&workbench->box));
	return workbench_take_sandbox(workbench, err);
}

static bool load_head(const struct replica *replica, int64_t *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       memory_mount_load_head(ledger.db, replica->pk, out, err);
}

static bool exchange(const struct workbench *workbench, struct replica *replica, struct error *err)
{
	int64_t head;

	if (!replica_load(replica, err) ||
	    !memory_push(replica, workbench->box, workbench->thread_pk, err) ||
	    !load_head(replica, &head, err))
		return false;
	if ((head != replica->head || !replica->is_watched) &&
	    !memory_pull(replica, workbench->box, err))
		return false;
	replica->is_watched = true;
	return true;
}

/* A failure stops no call, since it may take one to remove the cause. */
static void sync_replica(const struct workbench *workbench, struct replica *replica)
{
	struct error err;

	if (exchange(workbench, replica, &err))
		return;
	replica_forget(replica);
	if (err.kind == ERR_INTERNAL)
		log_error("%s: %s", workbench->session_id.text, err.message);
	replica_note(replica, "", "is not in step with its store, and will be tried again. %s",
		     err.message);
}

bool memory_mounts_before_calls(struct workbench *workbench, struct error *err)
{
	if (!workbench->memory)
		return true;
	if (!take_sound_sandbox(workbench, err))
		return false;
	each_replica(replica, workbench->memory) {
		int64_t head;

		if (!load_head(replica, &head, err))
			return false;
		if (!replica->is_writable) {
			if (!memory_stock(replica, workbench->session_id.text, head, err))
				return false;
		} else if (!replica->is_watched || head != replica->head) {
			sync_replica(workbench, replica);
		}
	}
	return true;
}

void memory_mounts_after_calls(struct workbench *workbench, GString *notes)
{
	struct error err;

	if (!workbench->memory)
		return;
	each_replica(replica, workbench->memory) {
		if (!replica->is_writable)
			continue;
		if (take_sound_sandbox(workbench, &err))
			sync_replica(workbench, replica);
		else
			replica_note(replica, "", "has not been saved yet. %s", err.message);
		g_hash_table_remove_all(replica->unseen);
	}
	g_string_append(notes, workbench->memory->notes->str);
	g_string_truncate(workbench->memory->notes, 0);
}

void memory_mounts_settle(struct workbench *workbench, GString *problems)
{
	struct error err;

	if (!workbench->memory)
		return;
	memory_mounts_after_calls(workbench, problems);
	/* Only new stamps are left, which spare the next turn from reading those files. */
	each_replica(replica, workbench->memory) {
		if (!replica_save(replica, &err))
			replica_forget(replica);
	}
}
