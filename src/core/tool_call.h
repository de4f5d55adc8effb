/*
 * tool_call.h - the calls that a model has made, from its request to its one result.
 *
 * A call is on disk as started before it starts, and is never started twice.
 */
#pragma once

#include "core/thread.h"

enum call_state {
	CALL_READY,    /* the runner may start it */
	CALL_ASKING,   /* for a confirmation */
	CALL_AWAITING, /* the result of a custom tool, from the client */
	CALL_STARTED,
	CALL_REFUSED, /* will not run; the runner gives `refusal` as its result */
	CALL_DONE,
};

struct tool_call {
	int64_t pk;
	struct id event_id;
	struct id call_id;
	enum call_state state;
	bool custom;
	bool edited; /* by an approver, which the model is told */
	char *name;
	char *input; /* a JSON object */
	char *refusal;
};

void tool_call_free(void *call);

/* Whether the thread already has a call that the model knows by this id. */
bool tool_call_id_is_taken(const struct thread *thread, const char *call_id, bool *out,
			   struct error *err);
bool tool_call_insert(struct thread *thread, const struct tool_call *call, struct error *err);
/* The calls that have no result, in the order they were made. The caller owns *out. */
bool tool_call_list_open(const struct thread *thread, GPtrArray **out, struct error *err);
/* They come without their inputs, which may be large and many. */
bool tool_call_load_input(const struct thread *thread, struct tool_call *call, struct error *err);
/* Stores all that can change. */
bool tool_call_save(struct thread *thread, const struct tool_call *call, struct error *err);

/* Closes a call with the server's own result, one block as JSON, and appends agent.tool_result. */
bool tool_call_finish(struct thread *thread, struct tool_call *call, const char *block,
		      bool is_error, struct error *err);
/* The same, for a call that did not run or did not end. */
bool tool_call_fail(struct thread *thread, struct tool_call *call, const char *reason,
		    struct error *err);
/* Closes a call with the blocks that a client sent, whose own event is the record. */
bool tool_call_answer(struct thread *thread, struct tool_call *call, json_object *content,
		      bool is_error, struct error *err);

/* Writes the ids of those that wait for a client as a JSON array. Returns how many there are. */
unsigned tool_call_write_waiting(GString *out, const GPtrArray *calls);
