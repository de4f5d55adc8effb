/*
 * janitor.h - the private runtime directory, and the process that clears up after the server.
 *
 * The janitor wakes when the supervisor has gone, however it went. It ends nginx's workers,
 * which unlike our own processes can outlive their parent, and removes the directory.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct janitor {
	char directory[sizeof("/tmp/managed-agents-XXXXXX")]; /* short, as socket paths must be */
	int pipe;
};

/* Call early: the janitor keeps whatever is open now, the workspace's lock included. */
bool janitor_start(struct janitor *janitor, struct error *err);
/* Names nginx's process group, or 0 once that has gone. */
void janitor_watch(const struct janitor *janitor, pid_t group);
/* Has it do its work now, and exit. */
void janitor_dismiss(struct janitor *janitor);
