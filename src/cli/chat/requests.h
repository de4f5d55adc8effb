/* requests.h - what the commands that talk to agents ask of the server. The caller owns *out. */
#pragma once

#include "cli/chat/staging.h"

/* Any member may be NULL. Without an agent, it takes the oldest. */
struct session_choice {
	char *agent_id, *environment_id, *title;
	char **files;	      /* each is "PATH[:MOUNT]" */
	char **memory_stores; /* each an id, which may end in ":ro" */
};

/* clang-format off */
#define MEMORY_OPTION(choice) \
	{ "memory", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(choice).memory_stores, \
	  "A memory store to mount; read-only with :ro. May be repeated", "ID[:ro]" }
/* clang-format on */

bool request_session(const struct session_choice *choice, json_object **out, struct error *err);
/* Returns once the server has the message. *out is its event. `files` may be NULL. */
bool request_message(const char *session_id, const char *text, const staging *files,
		     json_object **out, struct error *err);
/* `events` are the items of a JSON array. `out` may be NULL. */
bool request_events(const char *session_id, const char *events, json_object **out,
		    struct error *err);
/* An array of the calls that wait for a client. */
bool request_pending(const char *session_id, json_object **out, struct error *err);

/* Writes an item for request_events(). `deny_message` may be NULL. */
void request_write_confirmation(GString *events, const char *call_id, bool is_allowed,
				const char *deny_message);
