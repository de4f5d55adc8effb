#include "jobs/storage/remote.h"

#include "base/clock.h"
#include "base/log.h"
#include "core/change.h"
#include "core/notice.h"
#include "core/storage.h"
#include "core/workspace.h"
#include "jobs/ledger.h"

bool remote_open(int64_t connection_pk, struct s3 *s3, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	bucket_clear(&s3->bucket);
	if (ledger_read(&ledger, err) &&
	    storage_connect(ledger.db, connection_pk, &s3->bucket, err))
		return true;
	/* A key that cannot be had is as much an outage as one that is refused. */
	if (err->kind == ERR_INVALID)
		err->kind = ERR_UPSTREAM;
	return false;
}

static bool set_problem(int64_t connection_pk, const char *problem, struct error *err)
{
	static const char sql[] =
		"UPDATE storage_connection SET problem = ?2,"
		" failing_since = iif(?2 IS NULL, NULL, ifnull(failing_since, ?3))"
		" WHERE pk = ?1 AND problem IS NOT ?2 RETURNING id";
	auto_ledger struct ledger ledger = { 0 };

	if (!ledger_write_alone(&ledger, err))
		return false;

	auto_stmt sqlite3_stmt *row =
		query_start(ledger.db, sql, ARGS(connection_pk, problem, clock_wall_ms()), err);
	enum query_step step = query_step(row, err);

	if (step != QUERY_ROW)
		return step == QUERY_DONE;

	struct id id = id_from(column_text(row, 0));

	query_release(&row);
	if (!change_append(ledger.db, PROJECT_DEFAULT, "storage_connection", id.text,
			   problem ? "failing" : "ok", err) ||
	    !ledger_commit(&ledger, err))
		return false;
	notice_changed(PROJECT_DEFAULT);
	log_info("The storage connection %s %s.", id.text, problem ? "is failing" : "works again");
	return true;
}

bool remote_fail(int64_t connection_pk, struct error *err)
{
	struct error later;

	if (err->kind == ERR_UPSTREAM && !set_problem(connection_pk, err->message, &later))
		log_warn("Cannot record the status of a storage connection: %s", later.message);
	return false;
}

bool remote_note_working(int64_t connection_pk, struct error *err)
{
	return set_problem(connection_pk, NULL, err);
}
