/* migrate.h - brings a database up to the schema in sql/. */
#pragma once

#include "store/db.h"

/* Fails for a database from a later release. */
MUST_CHECK bool migrate_read_format(struct db *db, int64_t *format, struct error *err);
/* Applies what is missing in one transaction. Refuses a database from a later release. */
MUST_CHECK bool migrate(struct db *db, struct error *err);
