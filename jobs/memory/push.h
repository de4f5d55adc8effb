/* push.h - finds what has changed in a store's directory, and saves it as versions. */
#pragma once

#include "jobs/memory/replica.h"

/* After a failure, call replica_forget(). */
bool memory_push(struct replica *replica, struct sandbox *box, int64_t thread_pk,
		 struct error *err);
