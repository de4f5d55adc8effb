/* import.h - bringing a workspace's agent files and skill folders into its database. */
#pragma once

#include "core/workspace.h"
#include "store/db.h"

/* The slow half, outside any transaction. The caller owns the result. */
GPtrArray *import_read(struct db *db, int64_t project, const struct workspace_paths *paths,
		       bool force);
/* Writes the reply of /v1/x/reload. With `force`, the files win every conflict. */
bool import_apply(struct db *db, int64_t project, const GPtrArray *seeds, bool force,
		  GString *report, struct error *err);
