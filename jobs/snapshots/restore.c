#include "jobs/snapshots/restore.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "jobs/ledger.h"
#include "jobs/sandbox/transfer.h"
#include "jobs/snapshots/manifest.h"
#include "jobs/snapshots/pack.h"

struct restore {
	struct take *take;
	GPtrArray *wanted;   /* of struct entry, parents first */
	GPtrArray *unwanted; /* the spelled paths of what is in the way, or was not there */
	GPtrArray *locked;   /* those of directories that stay, and cannot be written to */
	GPtrArray *replaced; /* the entries of the files that go, as last seen */
	struct pack_reader reader;
};

static void restore_clear(struct restore *restore)
{
	g_ptr_array_unref(restore->wanted);
	g_ptr_array_unref(restore->unwanted);
	g_ptr_array_unref(restore->locked);
	g_ptr_array_unref(restore->replaced);
	pack_reader_clear(&restore->reader);
}
#define auto_restore __attribute__((cleanup(restore_clear)))

static int by_path(const void *a, const void *b)
{
	return strcmp((*(struct entry *const *)a)->path, (*(struct entry *const *)b)->path);
}

static void add_wanted(void *path, void *entry, void *wanted)
{
	g_ptr_array_add(wanted, entry);
}

/* `seen` tells what a file holds, for as long as its stamp is the same. */
static bool can_stay(const struct tree_entry *listed, const struct entry *seen,
		     const struct entry *wanted)
{
	if (!wanted || (wanted->mode & S_IFMT) != (listed->mode & S_IFMT) || listed->is_unreadable)
		return false;
	if (S_ISREG(wanted->mode))
		return seen && listed->stamp && seen->stamp == listed->stamp &&
		       seen->size == listed->size && !wanted->is_unreadable &&
		       seen->content_pk == wanted->content_pk && seen->mode == wanted->mode &&
		       seen->mtime_ms == wanted->mtime_ms;

	g_autofree char *target = snapshot_spell(listed->target);

	return !strcmp(target, wanted->target);
}

static void compare(struct restore *restore, const GPtrArray *listing, GHashTable *last_seen,
		    GHashTable *source)
{
	for (unsigned i = 0; i < listing->len; i++) {
		const struct tree_entry *listed = listing->pdata[i];
		g_autofree char *path = snapshot_spell(listed->path);
		struct entry *wanted = g_hash_table_lookup(source, path);
		struct entry *seen = g_hash_table_lookup(last_seen, path);
		bool stays = can_stay(listed, seen, wanted);

		if (!stays && seen)
			g_ptr_array_add(restore->replaced, seen);
		if (!stays)
			g_ptr_array_add(restore->unwanted, g_steal_pointer(&path));
		else if (S_ISDIR(listed->mode) && (listed->mode & S_IRWXU) != S_IRWXU)
			g_ptr_array_add(restore->locked, g_steal_pointer(&path));
		else
			wanted->is_in_place =
				(listed->mode & (S_IFMT | ACCESSPERMS)) == wanted->mode;
	}
}

/* What it may do without is marked as in place. */
static bool check(struct restore *restore, struct entry *entry, struct error *err)
{
	const struct snapshot *snapshot = &restore->take->snapshot;
	bool is_sound = true;

	if (!entry->is_in_place && !pack_check(&restore->reader, entry->content_pk, &is_sound, err))
		return false;
	if (!is_sound && !snapshot->allows_loss)
		return fail(err, ERR_CONFLICT,
			    "Snapshot %" PRId64 " is damaged. Restore another, or this one with "
			    "allow_loss. The first file that fails its check is %s.",
			    snapshot->source, entry->path);
	if (!is_sound || entry->is_unreadable) {
		take_note_gap(restore->take, entry->path,
			      is_sound ? "was never read" : "is damaged");
		entry->is_in_place |= !S_ISDIR(entry->mode);
	}
	return true;
}

/* They may have been saved long ago. Those that are found damaged are saved anew next time. */
static bool check_replaced(struct restore *restore, struct error *err)
{
	const struct snapshot *snapshot = &restore->take->snapshot;
	bool are_sound = true, is_sound;

	if (snapshot->is_torn || snapshot->allows_loss)
		return true;
	for (unsigned i = 0; i < restore->replaced->len; i++) {
		const struct entry *entry = restore->replaced->pdata[i];

		if (!pack_check(&restore->reader, entry->content_pk, &is_sound, err))
			return false;
		are_sound &= is_sound;
	}
	return are_sound ||
	       fail(err, ERR_CONFLICT,
		    "The saved copy of what it would replace is damaged. Restore again, which saves it anew.");
}

static bool put(struct restore *restore, const struct entry *entry, struct error *err)
{
	g_autofree char *path = take_locate(entry->path);
	g_autofree char *target = snapshot_unspell(entry->target);
	struct sandbox *box = restore->take->box;
	struct snapshot_content content;

	if (S_ISDIR(entry->mode))
		return transfer_make_directory(box, path, entry->mode | S_IRWXU, err);
	if (S_ISLNK(entry->mode))
		return transfer_make_link(box, path, target, err);
	return pack_seek(&restore->reader, entry->content_pk, &content, err) &&
	       transfer_put(box, path,
			    &(struct transfer_source){ NULL, restore->reader.fd, content.start,
						       content.size, entry->mode, entry->mtime_ms },
			    err);
}

static bool clear_the_way(const struct restore *restore, struct error *err)
{
	struct sandbox *box = restore->take->box;
	const char *removed = NULL;

	for (unsigned i = 0; i < restore->locked->len; i++) {
		g_autofree char *path = take_locate(restore->locked->pdata[i]);

		if (!transfer_make_directory(box, path, S_IRWXU, err))
			return false;
	}
	for (unsigned i = 0; i < restore->unwanted->len; i++) {
		const char *unwanted = restore->unwanted->pdata[i];

		/* What is below a directory follows it, and has gone with it. */
		if (removed && g_str_has_prefix(unwanted, removed) &&
		    unwanted[strlen(removed)] == '/')
			continue;
		removed = unwanted;

		g_autofree char *path = take_locate(unwanted);

		if (!transfer_remove(box, path, err))
			return false;
	}
	return true;
}

static bool fill(struct restore *restore, struct error *err)
{
	const GPtrArray *wanted = restore->wanted;

	for (unsigned i = 0; i < wanted->len; i++) {
		const struct entry *entry = wanted->pdata[i];

		if (!entry->is_in_place && !put(restore, entry, err))
			return false;
	}
	/* Directories are locked last, from the inside out. */
	for (unsigned i = wanted->len; i--;) {
		const struct entry *entry = wanted->pdata[i];
		bool is_locked = S_ISDIR(entry->mode) && (entry->mode & S_IRWXU) != S_IRWXU;
		g_autofree char *path = is_locked ? take_locate(entry->path) : NULL;

		if (path && !transfer_make_directory(restore->take->box, path, entry->mode, err))
			return false;
	}
	return true;
}

static bool tear(struct take *take, struct error *err)
{
	take->snapshot.is_torn = true;
	if (!take_save(take, err))
		return false;
	/* With it goes the snapshot of what is about to be replaced. */
	ledger_await_durable();
	return true;
}

/* It has too much in it to be listed. The root itself is a mount, which stays and is an error. */
static bool empty_workspace(const struct take *take, struct error *err)
{
	return transfer_remove(take->box, SNAPSHOT_ROOT, err) || err->kind == ERR_INVALID;
}

bool restore_workspace(struct take *take, struct error *err)
{
	auto_restore struct restore restore = {
		.take = take,
		.wanted = g_ptr_array_new(),
		.unwanted = g_ptr_array_new_with_free_func(g_free),
		.locked = g_ptr_array_new_with_free_func(g_free),
		.replaced = g_ptr_array_new(),
		.reader.wakeup = take->wakeup,
	};
	const struct snapshot *snapshot = &take->snapshot;
	g_autoptr(GHashTable) last_seen = NULL;
	g_autoptr(GHashTable) source = NULL;
	g_autoptr(GPtrArray) listing = NULL;

	if ((!transfer_list(take->box, SNAPSHOT_ROOT, SNAPSHOT_MAX_ENTRIES, &listing, err) &&
	     err->kind != ERR_TOO_LARGE) ||
	    !manifest_load(snapshot->session_pk, MANIFEST_LAST_SEEN, &last_seen, err) ||
	    !manifest_load(snapshot->session_pk, snapshot->source, &source, err))
		return false;
	g_hash_table_foreach(source, add_wanted, restore.wanted);
	g_ptr_array_sort(restore.wanted, by_path);
	if (listing)
		compare(&restore, listing, last_seen, source);
	for (unsigned i = 0; i < restore.wanted->len; i++) {
		if (!check(&restore, restore.wanted->pdata[i], err))
			return false;
	}
	return check_replaced(&restore, err) && tear(take, err) &&
	       (listing || empty_workspace(take, err)) && clear_the_way(&restore, err) &&
	       fill(&restore, err);
}
