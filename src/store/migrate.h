/* migrate.h - brings a database up to the schema in sql/. */
#pragma once

#include "store/db.h"

/* Applies what is missing in one transaction. Refuses a database from a later release. */
MUST_CHECK bool migrate(struct db *db, struct error *err);
