/*
 * janitor.h - the private runtime directory, and the process that clears up after the server.
 *
 * The janitor wakes when the supervisor has gone, however it went. It removes the directory, and
 * ends what can outlive its parent: nginx's workers, and a bubblewrap that was just starting.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

enum janitor_ward { WARD_NGINX, WARD_RUNNER, WARD_COUNT };

struct janitor {
	char directory[sizeof("/tmp/managed-agents-XXXXXX")]; /* short, as socket paths must be */
	int pipe;
	pid_t groups[WARD_COUNT];
};

/* Call early: the janitor keeps whatever is open now, the workspace's lock included. */
bool janitor_start(struct janitor *janitor, struct error *err);
/* Names a process group, or 0 once that has gone. */
void janitor_watch(struct janitor *janitor, enum janitor_ward ward, pid_t group);
/* Has it do its work now, and exit. */
void janitor_dismiss(struct janitor *janitor);
