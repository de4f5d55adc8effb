/*
 * shell.h - the `bash` tool: one shell that lasts from call to call, without a terminal.
 *
 * A call ends when its foreground command does. If it times out or is cancelled, or the shell
 * exits, every process is ended and a new shell takes its place.
 */
#pragma once

#include <poll.h>

#include "jobs/toolserver/call.h"

enum { SHELL_POLL_COUNT = 3 };

/* Starts the shell ahead of the first call. */
void shell_start(void);
void shell_begin(const struct call *call);
/* Has the next result say that the shell is not the one that the model knew. */
void shell_note_loss(void);
void shell_cancel(uint32_t number);

/* For the main loop. */
void shell_describe(struct pollfd *polls);
void shell_on_poll(const struct pollfd *polls);
void shell_on_exit(pid_t pid, int status);
/* Ends a call that is overdue. Returns the steady time to be called again by, or INT64_MAX. */
int64_t shell_on_time(int64_t now_ms);
