#include "store/migrate.h"

#include <inttypes.h>

#include "base/embed.h"
#include "store/query.h"

EMBED(migration_001, "sql/001_initial.sql");

static const char *const migrations[] = { migration_001 };

bool migrate(struct db *db, struct error *err)
{
	const int64_t latest = G_N_ELEMENTS(migrations);
	auto_txn struct db *txn = db_begin_write(db, err);
	int64_t version;

	if (!txn || !query_integer(txn, "PRAGMA user_version", NULL, &version, err))
		return false;
	if (version < 0 || version > latest)
		return fail(err, ERR_INVALID,
			    "The database has format %" PRId64
			    " and this release reads up to %" PRId64 ". Upgrade managed-agents.",
			    version, latest);
	for (; version < latest; version++) {
		g_autofree char *stamp =
			g_strdup_printf("PRAGMA user_version = %" PRId64, version + 1);

		if (!db_run_script(txn, migrations[version], err) ||
		    !db_run_script(txn, stamp, err))
			return false;
	}
	return db_commit(txn, err);
}
