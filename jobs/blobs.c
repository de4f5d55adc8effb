#include "jobs/blobs.h"

#include "jobs/ledger.h"

bool blobs_open(int64_t pk, struct wakeup *wakeup, int *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	struct blob blob;

	return ledger_read(&ledger, err) && blob_load(ledger.db, pk, &blob, err) &&
	       blob_open(&blob, out, err);
}
