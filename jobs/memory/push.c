#include "jobs/memory/push.h"

#include <string.h>
#include <sys/stat.h>

#include "jobs/memory/merge.h"

enum {
	MAX_ENTRIES = 50000,
	/* What one transaction saves, so that it is short. */
	BATCH_FILES = 100,
	BATCH_BYTES = 1 << 20,
};

/* A file whose stamp is not that of its copy. */
struct candidate {
	char *path;
	const struct tree_entry *entry;
	GString *bytes;
	struct memory_content content;
};

struct push {
	struct replica *replica;
	struct sandbox *box;
	int64_t thread_pk;
	GPtrArray *entries;
	GArray *candidates;
	GPtrArray *missing;  /* copies that have no file */
	GHashTable *refused; /* the last time */
};

static void drop_bytes(struct candidate *candidate)
{
	if (candidate->bytes)
		g_string_free(g_steal_pointer(&candidate->bytes), true);
}

static void clear_candidate(void *data)
{
	struct candidate *candidate = data;

	drop_bytes(candidate);
	g_free(candidate->path);
}

static void push_clear(struct push *push)
{
	g_clear_pointer(&push->entries, g_ptr_array_unref);
	g_array_unref(push->candidates);
	g_ptr_array_unref(push->missing);
	g_hash_table_unref(push->refused);
}
#define auto_push __attribute__((cleanup(push_clear)))

/* Never NULL. Unlike a stamp it is known at once, which is worth more here than certainty. */
static void *look_of(const struct tree_entry *entry)
{
	return GSIZE_TO_POINTER(
		(((size_t)entry->mtime_ms * 31 + (size_t)entry->size) * 31 + entry->mode) << 1 | 1);
}

static bool was_refused(const struct push *push, const struct candidate *file)
{
	return g_hash_table_lookup(push->refused, file->path) == look_of(file->entry);
}

/* The model is told once. The file stays where it is, for it to mend or move. */
static void refuse(const struct push *push, const struct candidate *file, const char *reason)
{
	if (!was_refused(push, file))
		replica_note(push->replica, file->path, "was not saved: %s", reason);
	g_hash_table_insert(push->replica->refused, g_strdup(file->path), look_of(file->entry));
}

static void examine(struct push *push, const struct tree_entry *entry, GHashTable *present)
{
	g_autofree char *path = g_strconcat("/", entry->path, NULL);
	struct copy *copy = g_hash_table_lookup(push->replica->copies, path);
	struct candidate file = { path, .entry = entry };

	if (entry->is_unreadable) {
		refuse(push, &file, "the directory cannot be read.");
	} else if (S_ISREG(entry->mode)) {
		if (copy)
			g_hash_table_add(present, copy);
		if (copy && entry->stamp && entry->stamp == copy->stamp)
			return;
		file.path = g_steal_pointer(&path);
		g_array_append_val(push->candidates, file);
	} else if (!S_ISDIR(entry->mode)) {
		refuse(push, &file, "a memory is a plain file, and not a link or a special one.");
	}
}

static bool survey(struct push *push, struct error *err)
{
	struct replica *replica = push->replica;
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
	GHashTableIter copies;

	if (!transfer_list(push->box, replica->root, MAX_ENTRIES, &push->entries, err))
		return err->kind == ERR_TOO_LARGE &&
		       fail(err, ERR_TOO_LARGE, "It has more than %d entries.", MAX_ENTRIES);
	for (unsigned i = 0; i < push->entries->len; i++)
		examine(push, push->entries->pdata[i], present);
	g_hash_table_iter_init(&copies, replica->copies);
	for (struct copy *copy; g_hash_table_iter_next(&copies, NULL, (void **)&copy);) {
		if (!g_hash_table_contains(present, copy) &&
		    !replica_is_shadowed(replica, copy->path))
			g_ptr_array_add(push->missing, copy);
	}
	return true;
}

static bool read_file(const struct push *push, struct candidate *file, struct error *err)
{
	g_autofree char *source = g_strconcat(push->replica->root, file->path, NULL);

	if (!memory_path_check(file->path, err))
		return false;
	if (file->entry->size > MEMORY_MAX_BYTES)
		return fail(err, ERR_TOO_LARGE, "a memory may have at most %d bytes.",
			    MEMORY_MAX_BYTES);
	file->bytes = g_string_new(NULL);
	return transfer_get(push->box, source, MEMORY_MAX_BYTES, transfer_to_string, file->bytes,
			    err) &&
	       memory_content_init(&file->content, file->bytes->str, file->bytes->len, err);
}

/* A new file with just the content of a missing one is that one. Maps their copies to the paths. */
static void find_renames(const struct push *push, GHashTable *renames)
{
	for (unsigned i = 0; i < push->candidates->len; i++) {
		struct candidate *file = &g_array_index(push->candidates, struct candidate, i);
		struct error unused; /* it comes up again when the file is saved */
		bool is_new = !g_hash_table_contains(push->replica->copies, file->path) &&
			      g_hash_table_size(renames) < push->missing->len &&
			      read_file(push, file, &unused);

		for (unsigned j = 0; is_new && j < push->missing->len; j++) {
			struct copy *copy = push->missing->pdata[j];

			if (strcmp(copy->sha256.text, file->content.sha256.text) != 0 ||
			    g_hash_table_contains(renames, copy))
				continue;
			g_hash_table_insert(renames, copy, file->path);
			break;
		}
		drop_bytes(file);
	}
}

static bool save_missing_batch(const struct push *push, GHashTable *renames, unsigned from,
			       struct error *err)
{
	auto_merge struct merge merge = { 0 };

	if (!merge_begin(&merge, push->replica, push->thread_pk, err))
		return false;
	for (unsigned i = from; i < MIN(from + BATCH_FILES, push->missing->len); i++) {
		const struct copy *copy = push->missing->pdata[i];
		const char *path = g_hash_table_lookup(renames, copy);

		if (path ? !merge_rename(&merge, copy, path, err)
			 : !merge_deletion(&merge, copy, err))
			return false;
	}
	return merge_commit(&merge, err);
}

static int deletions_first(const void *one, const void *other, void *renames)
{
	return g_hash_table_contains(renames, *(void *const *)one) -
	       g_hash_table_contains(renames, *(void *const *)other);
}

/* These come before the writes, since they free paths and make room. */
static bool save_missing(const struct push *push, struct error *err)
{
	g_autoptr(GHashTable) renames = g_hash_table_new(NULL, NULL);

	find_renames(push, renames);
	g_ptr_array_sort_with_data(push->missing, deletions_first, renames);
	for (unsigned from = 0; from < push->missing->len; from += BATCH_FILES) {
		if (!save_missing_batch(push, renames, from, err))
			return false;
	}
	return true;
}

/* Without their copies, the next pull brings them back. */
static void forget_missing(const struct push *push)
{
	for (unsigned i = 0; i < push->missing->len; i++)
		replica_drop_copy(push->replica, ((struct copy *)push->missing->pdata[i])->path);
}

/* Whether the file has content to save, which has then been read. */
static bool prepare_write(const struct push *push, struct candidate *file)
{
	const struct copy *copy = g_hash_table_lookup(push->replica->copies, file->path);
	struct error err;

	/* Only a deletion can have changed the answer. */
	if (file->entry->stamp && was_refused(push, file) && !push->missing->len) {
		refuse(push, file, "");
		return false;
	}
	if (!read_file(push, file, &err)) {
		if (err.kind != ERR_NOT_FOUND && err.kind != ERR_UNAVAILABLE)
			refuse(push, file, err.message);
		return false;
	}
	if (!copy || strcmp(copy->sha256.text, file->content.sha256.text) != 0)
		return true;
	if (file->entry->stamp)
		replica_set_copy(push->replica, copy->path, copy->memory_id.text, copy->sha256.text,
				 file->entry->stamp);
	return false;
}

static bool save_write_batch(const struct push *push, const GPtrArray *batch, struct error *err)
{
	auto_merge struct merge merge = { 0 };

	if (!merge_begin(&merge, push->replica, push->thread_pk, err))
		return false;
	for (unsigned i = 0; i < batch->len; i++) {
		struct candidate *file = batch->pdata[i];

		if (!merge_write(&merge, file->path, &file->content, file->entry->stamp, err)) {
			if (err->kind != ERR_INVALID)
				return false;
			refuse(push, file, err->message);
		}
		drop_bytes(file);
	}
	return merge_commit(&merge, err);
}

static bool save_writes(const struct push *push, struct error *err)
{
	for (unsigned next = 0; next < push->candidates->len;) {
		g_autoptr(GPtrArray) batch = g_ptr_array_new();
		size_t size = 0;

		while (next < push->candidates->len && batch->len < BATCH_FILES &&
		       size < BATCH_BYTES) {
			struct candidate *file =
				&g_array_index(push->candidates, struct candidate, next++);

			if (prepare_write(push, file)) {
				g_ptr_array_add(batch, file);
				size += file->content.size;
			} else {
				drop_bytes(file);
			}
		}
		if (batch->len && !save_write_batch(push, batch, err))
			return false;
	}
	return true;
}

bool memory_push(struct replica *replica, struct sandbox *box, int64_t thread_pk, struct error *err)
{
	auto_push struct push push = {
		.replica = replica,
		.box = box,
		.thread_pk = thread_pk,
		.candidates = g_array_new(false, false, sizeof(struct candidate)),
		.missing = g_ptr_array_new(),
		.refused = replica->refused,
	};

	g_array_set_clear_func(push.candidates, clear_candidate);
	replica->refused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	/* Pulls have passed over those places, which may be free now. */
	if (g_hash_table_size(push.refused))
		replica->head = REPLICA_BEHIND;
	if (!survey(&push, err))
		return false;
	if (!replica->is_watched)
		forget_missing(&push);
	else if (push.missing->len && !save_missing(&push, err))
		return false;
	return save_writes(&push, err);
}
