/*
 * fleet.h - which session has which sandbox.
 *
 * A sandbox starts when a session first needs one and is reclaimed when idle; the session's
 * files outlive it. A new session adopts a spare that was started ahead of time. No sandbox
 * ever serves two sessions. Calls about one session come from one thread at a time, but for
 * those of one borrower.
 */
#pragma once

#include "jobs/sandbox/sandbox.h"

/* Starts the thread that keeps spares. Its first is the probe that the supervisor waits for. */
void fleet_init(void);

/* Of the sandboxes that sessions have. Idle ones make room for those that are wanted. */
void fleet_set_limit(int64_t sandboxes);

/* Waits its turn if the limit is reached. The sandbox is the caller's until one of the next two. */
bool fleet_take(const char *session_id, struct wakeup *wakeup, struct sandbox **out,
		struct error *err);
void fleet_give_back(const char *session_id, struct sandbox *box);
void fleet_discard(const char *session_id, struct sandbox *box);

/*
 * For transfers between turns: the session's idle sandbox, which fleet_stop() may cut off, or else
 * one that runs no command, counts towards no limit, and ends when it is returned.
 */
bool fleet_borrow(const char *session_id, struct sandbox **out, struct error *err);
void fleet_return(const char *session_id, struct sandbox *box);
/* False before its first sandbox, and once its workspace has been lost. */
bool fleet_has_files(const char *session_id);

/* Ends every process of the session. */
void fleet_stop(const char *session_id);
/* Also removes its files. */
bool fleet_erase(const char *session_id, struct error *err);

/* The sandboxes that sessions have, as the API lists them. */
void fleet_write(GString *out);
