/*
 * ledger.h - the runner's access to the database.
 *
 * Runs share a few connections, and hold one only for the length of a transaction.
 */
#pragma once

#include "core/run.h"

struct ledger {
	struct db *db; /* NULL once the transaction has ended */
	struct thread thread;
	struct run run;
};

/* Opens a read, and sets only `db`. */
MUST_CHECK bool ledger_read(struct ledger *ledger, struct error *err);
/* The same, for a write. */
MUST_CHECK bool ledger_write_alone(struct ledger *ledger, struct error *err);
/* Opens a write, with the thread and the run as they now are. */
MUST_CHECK bool ledger_write(struct ledger *ledger, int64_t thread_pk, int64_t run_pk,
			     struct error *err);
/* Ends the transaction and sends its hints. The commit is not yet durable. */
MUST_CHECK bool ledger_commit(struct ledger *ledger, struct error *err);
/* Rolls back, unless the transaction has ended. */
void ledger_clear(struct ledger *ledger);
#define auto_ledger __attribute__((cleanup(ledger_clear)))

/* Blocks until all that was committed so far is on disk. */
void ledger_await_durable(void);
/* See db_checkpoint(). The caller may hold no transaction. */
bool ledger_empty_log(void);
/* Borrows `reader` for good, to wait on it for the disk. It must never write. */
void ledger_init(struct db *reader);
