/*
 * children.h - the processes below the tool server.
 *
 * The server is the init of its PID namespace, so nothing can detach from it or signal it.
 */
#pragma once

/* Sends SIGTERM to every other process, then SIGKILL. Returns when none is left. */
void children_end_all(void);
/* The first call in a new child: undoes the server's own signal settings. */
void children_reset_signals(void);
