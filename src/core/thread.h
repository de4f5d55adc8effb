/*
 * thread.h - a line of work within a session. Each session has a primary thread.
 *
 * A struct thread is a handle that is valid for one transaction. Everything that adds to a
 * session goes through one, and it notes who has to be told once the transaction has committed.
 */
#pragma once

#include "base/id.h"
#include "core/page.h"

enum status { STATUS_IDLE, STATUS_RUNNING, STATUS_RESCHEDULING, STATUS_TERMINATED };
extern const char *const status_names[];

/* The query parameter that filters a list by status. */
#define THREAD_STATUSES_FIELD                                                                      \
	MEMBER("statuses", FIELD_ARRAY), ITEMS(.types = FIELD_TEXT, .choices = status_names)

struct thread {
	struct db *db;
	int64_t pk;
	int64_t session_pk;
	int64_t project, agent_pk;
	int64_t budget_cents; /* of the session, or 0 */
	int64_t api_key_pk;   /* on whose account work is done, or 0; set by whoever opens it */
	struct id id;
	struct id session_id;
	char agent_name[4 * 256 + 1];
	enum status status;
	int64_t status_since_ms;
	int64_t last_seq;
	int64_t now_ms;	       /* one time for all that the transaction writes */
	int attachments;       /* that it has mounted */
	size_t attached_bytes; /* that it has read from attachments */

	bool wake_relay;
	bool wake_runner;
	bool logged_change;
	bool has_snapshot_due;
	int64_t interrupted_run_pk;
};

extern const struct listing thread_listing; /* within a session */

bool thread_open(struct db *db, int64_t pk, struct thread *out, struct error *err);
/* Opens the primary thread of a session that a client names. */
bool thread_open_primary(struct db *db, int64_t project, const char *session_id, struct thread *out,
			 struct error *err);
bool thread_create_primary(struct db *db, int64_t session_pk, const char *agent_name,
			   int64_t now_ms, struct error *err);
/* Fails if its session is archived. */
bool thread_check_open(const struct thread *thread, struct error *err);
/* Adds its session to the project's log of changes. `status` is NULL unless that is what changed.
 */
bool thread_log_change(struct thread *thread, const char *status, struct error *err);
/* Call after the commit. Does nothing for a handle that was never opened. */
void thread_announce(const struct thread *thread);

bool thread_write(const struct thread *thread, GString *out, struct error *err);
/* The snapshot of the agent that runs on the thread. The caller owns *out. */
bool thread_load_agent(struct db *db, int64_t pk, json_object **out, struct error *err);
