#include "jobs/storage/trial.h"

#include <string.h>

#include "core/check.h"
#include "core/storage.h"
#include "jobs/ledger.h"
#include "jobs/storage/remote.h"

#define SAMPLE "A test of " PACKAGE_NAME ", which is safe to delete.\n"

enum stage { DISK, WRITE, READ, DELETE, STAGE_COUNT };

static const struct check successes[STAGE_COUNT] = {
	[DISK] = { "local_artifact_storage", "ok", "A blob was written to the disk and synced." },
	[WRITE] = { "s3_write", "ok", "The store took an object." },
	[READ] = { "s3_read", "ok", "It gave the same bytes back." },
	[DELETE] = { "s3_delete", "ok", "It deleted the object." },
};

/* Returns the stage that failed, or else the first that was not tried. */
static enum stage try_stages(int64_t connection_pk, struct error *err)
{
	auto_blob_writer struct blob_writer sample = { 0 };
	auto_blob_writer struct blob_writer copy = { 0 };
	auto_s3 struct s3 s3 = { 0 };
	auto_fd int fd = -1;

	if (!blob_writer_open(&sample, err) ||
	    !blob_write(&sample, SAMPLE, sizeof(SAMPLE) - 1, err) ||
	    !blob_writer_finish(&sample, err) || !blob_open(&sample.blob, &fd, err))
		return DISK;
	if (!connection_pk || !remote_open(connection_pk, &s3, err) ||
	    !s3_put(&s3, &sample.blob, fd, err))
		return WRITE;

	struct error later;
	bool was_read = s3_get(&s3, &sample.blob, &copy, err);
	bool was_deleted = s3_delete(&s3, sample.blob.name.text, was_read ? err : &later);

	if (!was_read)
		return READ;
	return was_deleted ? STAGE_COUNT : DELETE;
}

static bool find_connection(const char *handle, int64_t *out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) && storage_find(ledger.db, handle, out, err);
}

bool trial_report(const char *handle, GString *out, struct error *err)
{
	struct check checks[STAGE_COUNT];
	int64_t connection_pk = 0;
	struct error cause;

	if (handle && !find_connection(handle, &connection_pk, err))
		return false;

	size_t count = try_stages(connection_pk, &cause);

	if (count == STAGE_COUNT && !remote_note_working(connection_pk, err))
		return false;
	memcpy(checks, successes, sizeof(checks));
	if (count < (handle ? STAGE_COUNT : WRITE)) {
		checks[count] = (struct check){ successes[count].name, "failed", cause.message };
		count++;
	}
	check_write_report(out, "storage.artifacts", checks, count);
	return true;
}

bool trial_recheck(int64_t connection_pk, struct error *err)
{
	return try_stages(connection_pk, err) == STAGE_COUNT
		       ? remote_note_working(connection_pk, err)
		       : remote_fail(connection_pk, err);
}
