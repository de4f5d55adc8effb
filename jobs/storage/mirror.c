#include "jobs/storage/mirror.h"

#include "base/clock.h"
#include "base/log.h"
#include "core/storage.h"
#include "jobs/ledger.h"
#include "jobs/storage/remote.h"
#include "jobs/storage/trial.h"

#define NEXT_UPLOAD "(SELECT pk FROM blob WHERE place = 'local' AND refs > 0 ORDER BY pk)"

static bool has_uploads(struct db *db, bool *out, struct error *err)
{
	static const char sql[] = "SELECT 1 WHERE " STORAGE_CHOSEN_PK " AND " NEXT_UPLOAD;

	return query_exists(db, sql, NULL, out, err);
}

/* From here on the object is deleted with its blob, however the upload ends. Both may stay 0. */
static bool claim_upload(struct blob *blob, int64_t *connection_pk, struct error *err)
{
	static const char claim[] =
		"UPDATE blob SET connection_pk = ?1 WHERE pk = " NEXT_UPLOAD " RETURNING pk";
	auto_ledger struct ledger ledger = { 0 };
	int64_t pk = 0;

	return ledger_write_alone(&ledger, err) &&
	       query_integer(ledger.db, "SELECT " STORAGE_CHOSEN_PK, NULL, connection_pk, err) &&
	       (!*connection_pk ||
		query_integer(ledger.db, claim, ARGS(*connection_pk), &pk, err)) &&
	       (!pk || blob_load(ledger.db, pk, blob, err)) && ledger_commit(&ledger, err);
}

/* If the blob has gone meanwhile, its object may have been deleted before it had arrived. */
static bool settle_upload(const struct blob *blob, int64_t connection_pk, const char *place,
			  struct error *err)
{
	static const char move[] = "UPDATE blob SET place = ?3, used_at = ?4"
				   " WHERE pk = ?1 AND connection_pk = ?2";
	static const char discard[] =
		"INSERT INTO storage_waste (connection_pk, name) SELECT pk, ?2"
		" FROM storage_connection WHERE pk = ?1 AND NOT changes()";
	auto_ledger struct ledger ledger = { 0 };

	return ledger_write_alone(&ledger, err) &&
	       query_run(ledger.db, move, ARGS(blob->pk, connection_pk, place, clock_wall_ms()),
			 err) &&
	       query_run(ledger.db, discard, ARGS(connection_pk, blob->name.text), err) &&
	       ledger_commit(&ledger, err);
}

/* One blob that can never be sent must not hold up the rest. */
static bool strand(const struct blob *blob, int64_t connection_pk, const char *cause,
		   struct error *err)
{
	log_warn("%s is not copied to S3: %s", blob->name.text, cause);
	return settle_upload(blob, connection_pk, "stranded", err);
}

static bool upload(struct s3 *s3, const struct blob *blob, int64_t connection_pk, struct error *err)
{
	auto_fd int fd = -1;

	if (blob->size > S3_MAX_OBJECT_BYTES)
		return strand(blob, connection_pk, "It has more than 5 GiB.", err);
	if (!blob_open(blob, &fd, err))
		return err->kind == ERR_NOT_FOUND && strand(blob, connection_pk, err->message, err);
	/* Or a power cut could leave an object that no row knows of. */
	ledger_await_durable();
	if (!remote_open(connection_pk, s3, err))
		return remote_fail(connection_pk, err);
	if (s3_put(s3, blob, fd, err))
		return settle_upload(blob, connection_pk, "both", err) &&
		       remote_note_working(connection_pk, err);
	return err->kind == ERR_UPSTREAM ? remote_fail(connection_pk, err)
					 : strand(blob, connection_pk, err->message, err);
}

static bool upload_all(struct error *err)
{
	auto_s3 struct s3 s3 = { 0 };

	for (;;) {
		struct blob blob = { 0 };
		int64_t connection_pk;

		if (!claim_upload(&blob, &connection_pk, err))
			return false;
		if (!blob.pk)
			return true;
		if (!upload(&s3, &blob, connection_pk, err))
			return false;
	}
}

const struct chore mirror_upload_chore = { "copy blobs to S3", has_uploads, upload_all };

/* `next` gives the first connection above ?1 that has work. One's failure does not stop the rest.
 */
static bool for_each_connection(const char *next, bool (*work)(int64_t pk, struct error *err),
				struct error *err)
{
	struct error later;
	bool ok = true;

	for (int64_t pk = 0;;) {
		auto_ledger struct ledger ledger = { 0 };

		if (!ledger_read(&ledger, err) ||
		    !query_integer(ledger.db, next, ARGS(pk), &pk, err))
			return false;
		if (!pk)
			return ok;
		ledger_clear(&ledger);
		ok &= work(pk, ok ? err : &later);
	}
}

static const char next_with_waste[] =
	"SELECT connection_pk FROM storage_waste WHERE connection_pk > ?1 ORDER BY connection_pk";

static bool has_waste(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, next_with_waste, ARGS(0), out, err);
}

/* Forgets the row *pk, and moves on to the next. *pk is 0 before the first and after the last. */
static bool advance_waste(int64_t connection_pk, int64_t *pk, struct id *name, struct error *err)
{
	static const char first[] = "SELECT pk, name FROM storage_waste WHERE connection_pk = ?1";
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_write_alone(&ledger, err) ||
	    !query_run(ledger.db, "DELETE FROM storage_waste WHERE pk = ?1", ARGS(*pk), err))
		return false;

	auto_stmt sqlite3_stmt *row = query_start(ledger.db, first, ARGS(connection_pk), err);
	enum query_step step = query_step(row, err);

	*pk = step == QUERY_ROW ? column_int(row, 0) : 0;
	if (*pk)
		*name = id_from(column_text(row, 1));
	query_release(&row);
	return step != QUERY_FAILED && ledger_commit(&ledger, err);
}

static bool delete_waste(int64_t connection_pk, struct error *err)
{
	auto_s3 struct s3 s3 = { 0 };
	struct id name;

	for (int64_t pk = 0; advance_waste(connection_pk, &pk, &name, err);) {
		if (!pk)
			return true;
		if (!remote_open(connection_pk, &s3, err) || !s3_delete(&s3, name.text, err))
			return remote_fail(connection_pk, err);
	}
	return false;
}

static bool delete_all(struct error *err)
{
	return for_each_connection(next_with_waste, delete_waste, err);
}

const struct chore mirror_delete_chore = { "delete blobs from S3", has_waste, delete_all };

static const char next_to_recheck[] =
	"SELECT pk FROM storage_connection s WHERE pk > ?1 AND problem IS NOT NULL"
	" AND NOT EXISTS (SELECT 1 FROM storage_waste WHERE connection_pk = s.pk)"
	" AND (pk IS NOT " STORAGE_CHOSEN_PK " OR " NEXT_UPLOAD " IS NULL) ORDER BY pk";

static bool has_rechecks(struct db *db, bool *out, struct error *err)
{
	return query_exists(db, next_to_recheck, ARGS(0), out, err);
}

static bool recheck_all(struct error *err)
{
	return for_each_connection(next_to_recheck, trial_recheck, err);
}

const struct chore mirror_recheck_chore = { "use S3", has_rechecks, recheck_all };
