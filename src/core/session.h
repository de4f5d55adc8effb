/*
 * session.h - an agent at work in an environment.
 *
 * A session that exists is reached through its primary thread: see thread_open_primary().
 */
#pragma once

#include "core/thread.h"

enum { SESSION_TITLE_MAX_CHARACTERS = 1000 };

/* Borrows from the request's body. */
struct session_input {
	json_object *agent;
	const char *environment_id;
	const char *title;
	json_object *metadata;
	json_object *initial_events;
	json_object *resources;
	json_object *budget;
	int64_t api_key_pk;   /* of the caller */
	bool inherits_skills; /* its caller pins them */
};

extern const struct field session_create_fields[]; /* fills a struct session_input */
extern const struct field session_update_fields[];
extern const struct variant session_agent_variants[];
/* Within a project. The second needs the query parameter agent_id. */
extern const struct listing session_listing, session_by_agent_listing;
/* For a query that has memory_store_id. */
extern const struct listing session_by_store_listing;

bool session_write(struct db *db, int64_t pk, GString *out, struct error *err);

/* Opens the new session's primary thread in *out. */
bool session_create(struct db *db, int64_t project, const struct session_input *input,
		    struct thread *out, struct error *err);
bool session_update(struct thread *primary, json_object *patch, struct error *err);
bool session_archive(struct thread *primary, struct error *err);
/* Hides the session at once, and queues the run that erases it. */
bool session_delete(struct thread *primary, struct error *err);
/* Erases a bounded part of a deleted session's history. Sets *done when none is left. */
bool session_purge_some(struct thread *primary, bool *done, struct error *err);
