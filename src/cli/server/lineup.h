/* lineup.h - which processes make up the server, and what each of them inherits. */
#pragma once

#include "cli/server/supervisor.h"

/* Fills in the supervisor's children, and makes their sockets. Starts none. */
bool lineup_describe(struct supervisor *supervisor, int state_fd, int lock_fd, struct error *err);
