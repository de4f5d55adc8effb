/* workspace_lock.h - keeps a workspace to one server at a time. */
#pragma once

#include <sys/types.h>

#include "core/workspace.h"

/* The lock is held for as long as any process has *fd open. */
bool workspace_lock(const struct workspace *workspace, int *fd, struct error *err);
/* The process id of the server that holds the lock, or 0. */
pid_t workspace_lock_holder(const struct workspace *workspace);
