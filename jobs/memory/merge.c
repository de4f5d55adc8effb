#include "jobs/memory/merge.h"

#include <string.h>

#include "core/change.h"
#include "core/memory_mount.h"

enum { TAG_LENGTH = 6, MAX_NAME_BYTES = 255 };

bool merge_begin(struct merge *merge, struct replica *replica, int64_t thread_pk, struct error *err)
{
	struct ledger *ledger = &merge->ledger;

	if (!ledger_write_alone(ledger, err) ||
	    !thread_open(ledger->db, thread_pk, &ledger->thread, err) ||
	    !memory_mount_load_head(ledger->db, replica->pk, &merge->head, err))
		return false;
	merge->replica = replica;
	merge->author =
		(struct memory_author){ ledger->db, .session_id = ledger->thread.session_id.text };
	/* A deleted store has the key 0, under which there are no memories. */
	return memory_store_find(ledger->db, ledger->thread.project, replica->store_id.text,
				 &merge->author.store, err) ||
	       err->kind == ERR_NOT_FOUND;
}

bool merge_commit(struct merge *merge, struct error *err)
{
	struct ledger *ledger = &merge->ledger;
	int64_t head;

	if (!memory_mount_load_head(ledger->db, merge->replica->pk, &head, err))
		return false;
	/* The agent's own changes need not be pulled. */
	if (merge->replica->head == merge->head)
		merge->replica->head = head;
	ledger->thread.logged_change = head != merge->head;
	return (head == merge->head ||
		change_append(ledger->db, ledger->thread.project, "memory_store",
			      merge->replica->store_id.text, NULL, err)) &&
	       replica_save_in(merge->replica, ledger->db, err) && ledger_commit(ledger, err);
}

void merge_clear(struct merge *merge)
{
	ledger_clear(&merge->ledger);
}

static bool is_same(const struct memory_hash *one, const struct memory_hash *other)
{
	return !strcmp(one->text, other->text);
}

/* The memory that a copy was made of, wherever it now is. */
static bool find_original(const struct merge *merge, const struct copy *copy, struct memory *out,
			  struct error *err)
{
	return memory_by_id(merge->author.db, merge->author.store.pk, copy->memory_id.text, out,
			    err);
}

/*
 * Files that a pull has put are not synced, so after a crash one may be empty, or hold another
 * version than its copy says. Saving that would undo someone's work, and dropping it loses nothing.
 */
static bool check_leftover(const struct merge *merge, const char *path,
			   const struct memory_content *content, bool *out, struct error *err)
{
	static const char sql[] = "SELECT 1 FROM memory_version WHERE store_pk = ?1 AND path = ?2"
				  " AND (sha256 = ?3 OR ?4 = 0)";

	*out = false;
	return merge->replica->is_watched ||
	       query_exists(merge->author.db, sql,
			    ARGS(merge->author.store.pk, path, content->sha256.text, content->size),
			    out, err);
}

static void add_lines(GHashTable *lines, const char *text, size_t size)
{
	g_autofree char *whole = g_utf8_make_valid(text, (gssize)size); /* without NUL */
	g_autofree char **each = g_strsplit(whole, "\n", -1);

	for (char **line = each; *line; line++)
		g_hash_table_add(lines, *line);
}

/*
 * A call may have been decided on before its file was brought up to date. One that edits or appends
 * keeps the lines that had just been added; one that writes it from an earlier reading does not.
 */
static bool check_overwrites(const struct merge *merge, const char *path,
			     const struct memory *memory, const struct memory_content *content,
			     bool *out, struct error *err)
{
	static const char sql[] = "SELECT content FROM memory_version"
				  " WHERE memory_id = ?1 AND sha256 = ?2";
	const char *seen_sha256 = g_hash_table_lookup(merge->replica->unseen, path);

	*out = false;
	if (!seen_sha256)
		return true;

	g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) theirs = g_string_new(NULL);
	auto_stmt sqlite3_stmt *seen =
		query_start(merge->author.db, sql, ARGS(memory->id.text, seen_sha256), err);
	enum query_step step = query_step(seen, err);

	if (step == QUERY_FAILED ||
	    !memory_version_read_content(merge->author.db, memory->version_pk, theirs, err))
		return false;
	if (step == QUERY_ROW)
		add_lines(lines, sqlite3_column_blob(seen, 0) ?: "", sqlite3_column_bytes(seen, 0));
	add_lines(lines, content->bytes, content->size);
	add_lines(lines, "\n", 1); /* a blank line is no loss */

	unsigned known = g_hash_table_size(lines);

	add_lines(lines, theirs->str, theirs->len);
	*out = g_hash_table_size(lines) > known;
	return true;
}

/* Beside the memory that won, or at the root if there is no room there. */
static bool keep_aside(const struct merge *merge, const char *path,
		       const struct memory_content *content, struct error *err)
{
	struct id id = id_generate("");
	const char *tag = id.text + strlen(id.text) - TAG_LENGTH;
	g_autofree char *beside = memory_path_for_conflict(path, tag);
	g_autofree char *at_root = g_strconcat("/conflict-", tag, NULL);
	struct memory_author author = merge->author;
	struct memory other, kept;

	if (!memory_in_the_way(author.db, author.store.pk, beside, 0, &other, err))
		return false;

	bool fits = !other.pk && strlen(beside) <= MEMORY_PATH_MAX_BYTES &&
		    strlen(strrchr(beside, '/')) <= MAX_NAME_BYTES;

	merge->replica->head = REPLICA_BEHIND;
	author.may_overfill = true;
	if (!memory_create(&author, fits ? beside : at_root, content, &kept, err))
		return false;
	replica_note(merge->replica, path,
		     "was changed by someone else at the same time. Their change stands, and your "
		     "version was saved as %s%s. Merge the two, then delete that file.",
		     merge->replica->root, kept.path);
	return true;
}

/* Leaves in *memory the one that the file is now a copy of, if any. */
static bool store(const struct merge *merge, const struct copy *copy, const char *path,
		  const struct memory_content *content, struct memory *memory, struct error *err)
{
	const struct memory_author *author = &merge->author;
	bool is_current = copy && memory->pk && is_same(&memory->sha256, &copy->sha256);
	bool overwrites = false;

	if (is_current && !check_overwrites(merge, path, memory, content, &overwrites, err))
		return false;
	if (is_current && !overwrites)
		return memory_update(author, memory, NULL, content, err);
	if (!memory->pk && memory_create(author, path, content, memory, err)) {
		if (copy)
			replica_note(
				merge->replica, path,
				"was deleted by someone else while you changed it. Your version "
				"was saved.");
		return true;
	}
	if (!memory->pk && err->kind != ERR_PATH_TAKEN)
		return false;
	*memory = (struct memory){ 0 };
	return keep_aside(merge, path, content, err);
}

bool merge_write(struct merge *merge, const char *path, const struct memory_content *content,
		 int64_t stamp, struct error *err)
{
	const struct copy *copy = g_hash_table_lookup(merge->replica->copies, path);
	const struct memory_author *author = &merge->author;
	struct memory memory = { 0 };
	bool is_leftover;

	if (!author->store.pk)
		return fail(err, ERR_INVALID, "The store has been deleted.");
	if ((copy && !find_original(merge, copy, &memory, err)) ||
	    (!memory.pk && !memory_by_path(author->db, author->store.pk, path, &memory, err)) ||
	    !check_leftover(merge, path, content, &is_leftover, err))
		return false;
	if (!is_leftover && !is_same(&memory.sha256, &content->sha256) &&
	    !store(merge, copy, path, content, &memory, err))
		return false;
	replica_set_copy(merge->replica, path, memory.id.text, content->sha256.text, stamp);
	return true;
}

/* Why the agent may not delete the memory, or NULL. */
static const char *objection(const struct merge *merge, const struct copy *copy,
			     const struct memory *memory)
{
	if (merge->author.store.is_archived)
		return "is back, since the store is archived.";
	if (!is_same(&memory->sha256, &copy->sha256) ||
	    g_hash_table_contains(merge->replica->unseen, copy->path))
		return "was changed by someone else while you deleted it, so it is back.";
	return NULL;
}

bool merge_deletion(struct merge *merge, const struct copy *copy, struct error *err)
{
	struct memory memory;

	if (!find_original(merge, copy, &memory, err))
		return false;

	const char *reason = memory.pk ? objection(merge, copy, &memory) : NULL;

	if (reason) {
		replica_note(merge->replica, copy->path, "%s", reason);
		merge->replica->head = REPLICA_BEHIND;
	} else if (memory.pk && !memory_delete(&merge->author, &memory, err)) {
		return false;
	}
	replica_drop_copy(merge->replica, copy->path);
	return true;
}

bool merge_rename(struct merge *merge, const struct copy *copy, const char *path, struct error *err)
{
	struct memory memory;

	if (!find_original(merge, copy, &memory, err))
		return false;
	if (!memory.pk)
		return merge_deletion(merge, copy, err);
	if (!memory_update(&merge->author, &memory, path, NULL, err))
		return (err->kind == ERR_INVALID || err->kind == ERR_PATH_TAKEN) &&
		       merge_deletion(merge, copy, err);
	replica_set_copy(merge->replica, path, memory.id.text, copy->sha256.text, 0);
	replica_drop_copy(merge->replica, copy->path);
	return true;
}
