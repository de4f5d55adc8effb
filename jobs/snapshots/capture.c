#include "jobs/snapshots/capture.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "jobs/sandbox/transfer.h"
#include "jobs/snapshots/changes.h"

static bool refuse_size(const struct take *take, struct error *err)
{
	return fail(err, ERR_TOO_LARGE,
		    "The workspace holds more than the %" PRId64
		    " MiB that the setting max_snapshot_mib allows.",
		    take->limits.max_snapshot_mib);
}

/* *room is by how much its files may grow while they are read. */
static bool list_workspace(const struct take *take, GPtrArray **out, int64_t *room,
			   struct error *err)
{
	if (!transfer_list(take->box, SNAPSHOT_ROOT, SNAPSHOT_MAX_ENTRIES, out, err))
		return err->kind == ERR_TOO_LARGE &&
		       fail(err, ERR_TOO_LARGE,
			    "The workspace has more than the %d entries that a snapshot may.",
			    SNAPSHOT_MAX_ENTRIES);
	*room = take->limits.max_snapshot_mib << 20;
	for (unsigned i = 0; i < (*out)->len; i++) {
		const struct tree_entry *listed = (*out)->pdata[i];

		if (S_ISREG(listed->mode) && (*room -= listed->size) < 0)
			return refuse_size(take, err);
	}
	return true;
}

static bool is_unchanged(const struct entry *now, const struct entry *before)
{
	if (!before || now->mode != before->mode)
		return false;
	if (S_ISREG(now->mode))
		return now->stamp && now->stamp == before->stamp;
	return now->is_unreadable == before->is_unreadable && !strcmp(now->target, before->target);
}

/* Leaves the change without a path if a background process has just taken the file away. */
static bool read_file(struct changes *changes, struct change *change, int64_t *room,
		      struct error *err)
{
	int64_t listed_size = change->entry.size;

	if (!listed_size || changes_read_file(changes, change, listed_size + *room, err)) {
		*room -= change->entry.size - listed_size;
		return *room >= 0 || refuse_size(changes->take, err);
	}
	if (err->kind == ERR_TOO_LARGE)
		return refuse_size(changes->take, err);
	change->entry.size = listed_size;
	change->entry.stamp = 0;
	change->entry.is_unreadable = true;
	if (err->kind == ERR_NOT_FOUND || err->kind == ERR_CONFLICT)
		change->entry.path = NULL;
	return !change->entry.path || err->kind == ERR_INVALID;
}

static void tally(struct take *take, const struct entry *entry)
{
	take->snapshot.entries++;
	if (entry->is_unreadable)
		take_note_gap(take, entry->path, "could not be read");
	else
		take->snapshot.size += entry->size;
}

static bool capture_entry(struct changes *changes, GHashTable *last_seen,
			  const struct tree_entry *listed, int64_t *room, struct error *err)
{
	g_autofree char *path = snapshot_spell(listed->path);
	g_autofree char *target = snapshot_spell(listed->target);
	struct entry *before = g_hash_table_lookup(last_seen, path);
	struct change change = { before ? before->pk : 0,
				 { .path = path,
				   .target = target,
				   .mode = listed->mode & (S_IFMT | ACCESSPERMS),
				   .is_unreadable = listed->is_unreadable },
				 .start = -1 };
	struct entry *now = &change.entry;

	if (before)
		before->is_in_place = true;
	if (S_ISREG(now->mode)) {
		now->size = listed->size;
		now->mtime_ms = listed->mtime_ms;
		now->stamp = listed->stamp;
	}
	if (!is_unchanged(now, before) &&
	    ((S_ISREG(now->mode) && !read_file(changes, &change, room, err)) ||
	     !changes_add(changes, &change, err)))
		return false;
	if (now->path)
		tally(changes->take, now);
	return true;
}

static bool capture_removals(struct changes *changes, GHashTable *last_seen, struct error *err)
{
	GHashTableIter entries;

	g_hash_table_iter_init(&entries, last_seen);
	for (void *value; g_hash_table_iter_next(&entries, NULL, &value);) {
		const struct entry *entry = value;

		if (!entry->is_in_place &&
		    !changes_add(changes, &(struct change){ entry->pk, .start = -1 }, err))
			return false;
	}
	return true;
}

bool capture_workspace(struct take *take, struct error *err)
{
	auto_changes struct changes changes = changes_new(take);
	g_autoptr(GHashTable) last_seen = NULL;
	g_autoptr(GPtrArray) listing = NULL;
	int64_t room = 0;

	if (!list_workspace(take, &listing, &room, err) ||
	    !manifest_load(take->snapshot.session_pk, MANIFEST_LAST_SEEN, &last_seen, err))
		return false;
	for (unsigned i = 0; i < listing->len; i++) {
		const struct tree_entry *listed = listing->pdata[i];

		/* Sockets and pipes hold nothing, and mean nothing without their processes. */
		if ((S_ISREG(listed->mode) || S_ISDIR(listed->mode) || S_ISLNK(listed->mode)) &&
		    !capture_entry(&changes, last_seen, listed, &room, err))
			return false;
	}
	return capture_removals(&changes, last_seen, err) && changes_flush(&changes, err);
}
