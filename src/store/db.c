#include "store/db.h"

#include <errno.h>
#include <fcntl.h>

#include "store/query.h"

enum {
	CHECKPOINT_FRAMES = 2000,
	/* From here on a checkpoint waits for readers, or they could keep the log growing. */
	INSISTENT_CHECKPOINT_FRAMES = 4 * CHECKPOINT_FRAMES,
	READER_WAIT_MS = 50,
	/* Only a program other than ours, or recovery after a crash, makes SQLite wait. */
	BUSY_TIMEOUT_MS = 5000,
};

struct db {
	sqlite3 *handle;
	GHashTable *statements;
	struct commit_state *commits;
	int wal_fd;
	int wal_frames; /* after this connection's last commit */
	bool writing;
	int64_t changes_at_begin;
};

bool db_fail(sqlite3 *handle, struct error *err)
{
	int code = sqlite3_errcode(handle), cause = sqlite3_system_errno(handle);

	if (code == SQLITE_FULL || (code == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT)))
		return fail_code(
			err, ERR_DISK_FULL, "disk_full",
			"The server's disk is full, so nothing was stored. Work goes on by "
			"itself once there is space.");
	return fail(err, ERR_INTERNAL, "Database error: %s.", sqlite3_errmsg(handle));
}

bool db_run_script(struct db *db, const char *sql, struct error *err)
{
	return sqlite3_exec(db->handle, sql, NULL, NULL, NULL) == SQLITE_OK ||
	       db_fail(db->handle, err);
}

static void finalize(void *stmt)
{
	sqlite3_finalize(stmt);
}

static int on_wal_commit(void *context, sqlite3 *handle, const char *name, int frames)
{
	struct db *db = context;

	db->wal_frames = frames;
	return SQLITE_OK;
}

static bool connect_to(struct db *db, const char *path, struct error *err)
{
	/* NORMAL syncs around checkpoints, which keeps the file whole; commit.c does the rest. */
	static const char pragmas[] = "PRAGMA journal_mode = WAL;"
				      "PRAGMA synchronous = NORMAL;"
				      "PRAGMA foreign_keys = ON;"
				      "PRAGMA secure_delete = ON;"
				      "PRAGMA temp_store = MEMORY;"
				      "PRAGMA journal_size_limit = 67108864;"
				      "SELECT 1 FROM sqlite_schema LIMIT 1"; /* creates the log */
	int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;

	if (sqlite3_open_v2(path, &db->handle, flags, NULL) != SQLITE_OK)
		return db_fail(db->handle, err);
	sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
	/*
	 * Before SQLite 3.51.3 a checkpoint beside another connection's commit can corrupt the
	 * file. These turn off the two kinds that would happen outside the write lock.
	 */
	sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	sqlite3_wal_hook(db->handle, on_wal_commit, db);
	if (!db_run_script(db, pragmas, err))
		return false;

	const char *wal_path = sqlite3_filename_wal(sqlite3_db_filename(db->handle, "main"));

	db->wal_fd = open(wal_path, O_RDONLY | O_CLOEXEC);
	return db->wal_fd >= 0 || fail_errno(err, "Cannot open %s", wal_path);
}

static bool connect_read_only(struct db *db, const char *path, struct error *err)
{
	if (sqlite3_open_v2(path, &db->handle, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
		return db_fail(db->handle, err);
	sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
	return true;
}

bool db_open(const char *path, struct commit_state *commits, struct db **out, struct error *err)
{
	struct db *db = g_new(struct db, 1);

	*db = (struct db){ .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize),
			   .commits = commits,
			   .wal_fd = -1 };
	if (!(commits ? connect_to(db, path, err) : connect_read_only(db, path, err))) {
		db_close(db);
		return fail_within(err, "%s: ", path);
	}
	*out = db;
	return true;
}

void db_close(struct db *db)
{
	if (!db)
		return;
	g_hash_table_unref(db->statements);
	sqlite3_close(db->handle);
	drop_fd(&db->wal_fd);
	g_free(db);
}

sqlite3_stmt *db_cached(struct db *db, const char *sql, struct error *err)
{
	sqlite3_stmt *stmt = g_hash_table_lookup(db->statements, sql);

	if (stmt)
		return stmt;
	if (sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &stmt, NULL)) {
		db_fail(db->handle, err);
		return NULL;
	}
	g_hash_table_insert(db->statements, (char *)sql, stmt);
	return stmt;
}

int64_t db_inserted_pk(struct db *db)
{
	return sqlite3_last_insert_rowid(db->handle);
}

struct db *db_begin_read(struct db *db, struct error *err)
{
	return query_run(db, "BEGIN", NULL, err) ? db : NULL;
}

struct db *db_begin_write(struct db *db, struct error *err)
{
	commit_lock_writer(db->commits);
	db->writing = true;
	db->wal_frames = 0;
	db->changes_at_begin = sqlite3_total_changes64(db->handle);
	if (query_run(db, "BEGIN IMMEDIATE", NULL, err))
		return db;
	db_rollback(db);
	return NULL;
}

/* The caller holds the write lock. One that falls short is made up for by the next. */
static bool checkpoint(struct db *db, int mode)
{
	sqlite3_busy_timeout(db->handle, READER_WAIT_MS);
	int result = sqlite3_wal_checkpoint_v2(db->handle, NULL, mode, NULL, NULL);

	/* The log may have been synced in vain, and the kernel reports that only once. */
	if (result == SQLITE_IOERR && sqlite3_extended_errcode(db->handle) == SQLITE_IOERR_FSYNC)
		db->commits->sync_failed = true;
	sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
	return result == SQLITE_OK;
}

/* Checkpoints each time the log passes another multiple of CHECKPOINT_FRAMES. */
static void bound_log(struct db *db)
{
	int frames = db->wal_frames;
	bool due = frames / CHECKPOINT_FRAMES > db->commits->wal_frames / CHECKPOINT_FRAMES;

	if (!frames)
		return;
	db->commits->wal_frames = frames;
	if (due)
		checkpoint(db, frames < INSISTENT_CHECKPOINT_FRAMES ? SQLITE_CHECKPOINT_PASSIVE
								    : SQLITE_CHECKPOINT_RESTART);
}

bool db_commit(struct db *db, struct error *err)
{
	bool changed = db->writing && sqlite3_total_changes64(db->handle) != db->changes_at_begin;

	if (changed)
		commit_begin_publish(db->commits);
	bool ok = query_run(db, "COMMIT", NULL, err);
	if (changed)
		commit_end_publish(db->commits);
	if (ok && db->writing)
		bound_log(db);
	db_rollback(db);
	return ok;
}

void db_rollback(struct db *db)
{
	struct error err;

	if (!sqlite3_get_autocommit(db->handle) && !query_run(db, "ROLLBACK", NULL, &err))
		g_error("cannot roll back: %s", err.message);
	if (db->writing)
		commit_unlock_writer(db->commits);
	db->writing = false;
}

void db_release_memory(struct db *db)
{
	g_hash_table_remove_all(db->statements);
	sqlite3_db_release_memory(db->handle);
}

void db_await_durable(struct db *db)
{
	g_assert(!db->writing);
	commit_await_durable(db->commits, db->wal_fd);
}

bool db_checkpoint(struct db *db)
{
	commit_lock_writer(db->commits);
	bool is_empty = checkpoint(db, SQLITE_CHECKPOINT_TRUNCATE);
	commit_unlock_writer(db->commits);
	return is_empty;
}

void db_discard_cached_log(struct db *db)
{
	posix_fadvise(db->wal_fd, 0, 0, POSIX_FADV_DONTNEED);
}
