/*
 * db.h - a connection to the workspace's database, and its transactions.
 *
 * One thread uses a connection at a time. See query.h for statements and commit.h for when a
 * commit is durable.
 */
#pragma once

#include <sqlite3.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "store/commit.h"

struct db;

/* Without `commits` it can only read, which is safe from outside a running server. */
MUST_CHECK bool db_open(const char *path, struct commit_state *commits, struct db **out,
			struct error *err);
/* Never checkpoints, so it is safe beside other processes' commits. Accepts NULL. */
void db_close(struct db *db);

/* Both return the connection, or NULL. A read sees one snapshot, taken by its first query. */
MUST_CHECK struct db *db_begin_read(struct db *db, struct error *err);
/* Waits for the write lock. Nothing slow may happen until the transaction ends. */
MUST_CHECK struct db *db_begin_write(struct db *db, struct error *err);
MUST_CHECK bool db_commit(struct db *db, struct error *err);
/* Does nothing if no transaction is open. */
void db_rollback(struct db *db);

static inline void drop_txn(struct db **db)
{
	if (*db)
		db_rollback(*db);
}
/* For what db_begin_* returns: rolls back on leaving the scope, unless it was committed. */
#define auto_txn __attribute__((cleanup(drop_txn)))

/* Blocks until all that this connection has seen is on disk. Never call it while writing. */
void db_await_durable(struct db *db);
/* Moves the log into the main file and empties it. False if readers did not allow all that. */
bool db_checkpoint(struct db *db);
/* Forgets cached pages and prepared statements. None may be in use. */
void db_release_memory(struct db *db);
/* Makes the kernel read the log from the disk next time, rather than from its cache. */
void db_discard_cached_log(struct db *db);

/* Runs several statements, which are not cached and take no values. */
MUST_CHECK bool db_run_script(struct db *db, const char *sql, struct error *err);
/* Prepares once per connection, keyed by the address of the text. For query.c. */
sqlite3_stmt *db_cached(struct db *db, const char *sql, struct error *err);
/* Describes the last failure on `handle`. Returns false. */
bool db_fail(sqlite3 *handle, struct error *err);
/* The key of the row that was inserted last. */
int64_t db_inserted_pk(struct db *db);
