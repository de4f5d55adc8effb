#include "core/idempotency.h"

#include <string.h>

#include "base/clock.h"

enum { KEEP_MS = 24 * 60 * 60 * 1000 };

bool idempotency_find(struct db *db, const struct idempotency_key *key, char **out,
		      struct error *err)
{
	static const char sql[] =
		"SELECT request_sha256, answer FROM idempotency"
		" WHERE project_id = ?1 AND api_key_pk = ?2 AND key = ?3 AND created_at > ?4";
	auto_stmt sqlite3_stmt *stmt = query_start(
		db, sql, ARGS(key->project, key->api_key_pk, key->text, clock_wall_ms() - KEEP_MS),
		err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	if (step == QUERY_ROW && strcmp(column_text(stmt, 0), key->request_sha256) != 0)
		return fail_code(err, ERR_CONFLICT, "idempotency_conflict",
				 "This Idempotency-Key was used for a different request.");
	if (step == QUERY_ROW && !column_text(stmt, 1))
		return fail(
			err, ERR_NOT_FOUND,
			"This request was carried out before, and what it made has been deleted since.");
	*out = step == QUERY_ROW ? g_strdup(column_text(stmt, 1)) : NULL;
	return true;
}

bool idempotency_store(struct db *db, const struct idempotency_key *key, int64_t session_pk,
		       const char *answer, struct error *err)
{
	/* Each new answer clears up to two old ones, so no sweep is needed. */
	static const char expire[] = "DELETE FROM idempotency WHERE created_at <= ?1"
				     " AND pk IN (SELECT pk FROM idempotency ORDER BY pk LIMIT 2)";
	static const char insert[] =
		"INSERT OR REPLACE INTO idempotency (project_id, api_key_pk, key,"
		" request_sha256, session_pk, created_at, answer)"
		" VALUES (?1, ?2, ?3, ?4, nullif(?5, 0), ?6, ?7)";
	int64_t now_ms = clock_wall_ms();

	return query_run(db, expire, ARGS(now_ms - KEEP_MS), err) &&
	       query_run(db, insert,
			 ARGS(key->project, key->api_key_pk, key->text, key->request_sha256,
			      session_pk, now_ms, answer),
			 err);
}

bool idempotency_forget_session(struct db *db, int64_t session_pk, struct error *err)
{
	static const char sql[] = "UPDATE idempotency SET answer = NULL WHERE session_pk = ?1";

	return query_run(db, sql, ARGS(session_pk), err);
}
