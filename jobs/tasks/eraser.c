#include "jobs/tasks/eraser.h"

#include "core/memory_erase.h"
#include "jobs/ledger.h"

static bool is_due(struct db *db, bool *out, struct error *err)
{
	int64_t latest;

	if (!memory_erase_latest(db, &latest, err))
		return false;
	*out = latest;
	return true;
}

/* Once it is done, it has done all that was asked for up to *latest. */
static bool erase_some(int64_t *latest, bool *done, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_write_alone(&ledger, err) && memory_erase_latest(ledger.db, latest, err) &&
	       memory_erase_some(ledger.db, done, err) && ledger_commit(&ledger, err);
}

static bool run(struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	int64_t latest;

	for (bool done = false; !done;) {
		if (!erase_some(&latest, &done, err))
			return false;
	}
	if (!ledger_empty_log())
		return fail(err, ERR_UNAVAILABLE, "A reader still needs the database's log.");
	return ledger_write_alone(&ledger, err) && memory_erase_finish(ledger.db, latest, err) &&
	       ledger_commit(&ledger, err);
}

const struct chore eraser_chore = { "erase memories", is_due, run };
