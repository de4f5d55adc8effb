/* pull.h - brings a store's memories into its directory. */
#pragma once

#include "jobs/memory/replica.h"

/* For a writable one, just after a push. After a failure, call replica_forget(). */
bool memory_pull(struct replica *replica, struct sandbox *box, struct error *err);
/* For a read-only one, which is on the shelf. Does nothing if `head` is what that has. */
bool memory_stock(const struct replica *replica, const char *session_id, int64_t head,
		  struct error *err);
