/*
 * launcher.h - the one process that spawns sandboxes.
 *
 * A sandbox dies with the thread that spawned it, and forking a large process with many threads
 * is slow and unsafe. So a small one with a single thread does it, and dies with the runner.
 */
#pragma once

#include "base/error.h"

/* The caller owns all three. */
struct launched {
	int channel;	 /* the tool server's standard input and output */
	int diagnostics; /* standard error, which says why it did not start */
	int pidfd;
};

/* Call before any thread exists. *watch hangs up if the launcher dies. */
bool launcher_start(int *watch, struct error *err);
/* Returns as soon as the process exists. Any thread may call. */
bool launcher_spawn(const char *directory, struct launched *out, struct error *err);
