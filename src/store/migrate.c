#include "store/migrate.h"

#include <inttypes.h>

#include "base/embed.h"
#include "store/query.h"

EMBED(migration_001, "sql/001_initial.sql");

static const char *const migrations[] = { migration_001 };

static const int64_t latest = G_N_ELEMENTS(migrations);

bool migrate_read_format(struct db *db, int64_t *format, struct error *err)
{
	if (!query_integer(db, "PRAGMA user_version", NULL, format, err))
		return false;
	if (*format < 0 || *format > latest)
		return fail(err, ERR_INVALID,
			    "The database has format %" PRId64
			    " and this release reads up to %" PRId64 ". Upgrade managed-agents.",
			    *format, latest);
	return true;
}

bool migrate(struct db *db, struct error *err)
{
	auto_txn struct db *txn = db_begin_write(db, err);
	int64_t version;

	if (!txn || !migrate_read_format(txn, &version, err))
		return false;
	for (; version < latest; version++) {
		g_autofree char *stamp =
			g_strdup_printf("PRAGMA user_version = %" PRId64, version + 1);

		if (!db_run_script(txn, migrations[version], err) ||
		    !db_run_script(txn, stamp, err))
			return false;
	}
	return db_commit(txn, err);
}
