#include "core/change.h"

#include "base/clock.h"

enum { KEPT_CHANGES = 50000, PRUNE_EVERY = 500 };

bool change_append(struct db *db, int64_t project, const char *resource, const char *id,
		   const char *status, struct error *err)
{
	static const char append[] = "INSERT INTO change (project_id, resource, id, status,"
				     " created_at) VALUES (?1, ?2, ?3, ?4, ?5)";

	if (!query_run(db, append, ARGS(project, resource, id, status, clock_wall_ms()), err))
		return false;

	int64_t seq = db_inserted_pk(db);

	return seq % PRUNE_EVERY ||
	       query_run(db, "DELETE FROM change WHERE seq <= ?1", ARGS(seq - KEPT_CHANGES), err);
}

sqlite3_stmt *change_scan(struct db *db, int64_t project, int64_t seq, struct error *err)
{
	static const char is_kept[] = "SELECT 1 WHERE ?1 BETWEEN (SELECT min(seq) - 1 FROM change)"
				      " AND (SELECT max(seq) FROM change)";
	static const char resync[] =
		"SELECT max(seq), NULL, json_object('type', 'resync', 'seq', max(seq)), 'resync', FALSE"
		" FROM change";
	static const char scan[] =
		"SELECT seq, NULL, json_object('type', 'change', 'seq', seq, 'resource', resource,"
		" 'id', id, 'status', status,"
		" 'created_at', strftime('%Y-%m-%dT%H:%M:%fZ', created_at / 1000.0, 'unixepoch')),"
		" 'change', FALSE FROM change WHERE project_id = ?1 AND seq > ?2 ORDER BY seq";
	bool can_resume;

	if (!query_exists(db, is_kept, ARGS(seq), &can_resume, err))
		return NULL;
	return can_resume ? query_start(db, scan, ARGS(project, seq), err)
			  : query_start(db, resync, NULL, err);
}
