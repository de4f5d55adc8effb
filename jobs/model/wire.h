/* wire.h - one provider protocol: how a request is written, and how its stream is read. */
#pragma once

#include "core/target.h"
#include "jobs/model/reply.h"

/* A transcript, encoded as one wire's messages. It only ever grows at its end. */
struct conversation {
	GString *messages; /* "[" and the items of a JSON array that is still open */
	GString *system;   /* what system.message events have added */

	/* For the wire's own use. */
	const char *last_role;
	size_t last_request_size; /* of `messages`, when the model last answered */
	GString *held;		  /* what has to wait for the end of a run of tool results */
};

void conversation_init(struct conversation *conversation);
void conversation_clear(struct conversation *conversation);
size_t conversation_footprint(const struct conversation *conversation);

/* For an API that requires a limit. Every Claude model since version 4 allows this much. */
enum { WIRE_DEFAULT_OUTPUT_TOKENS = 32000 };

struct tool_spec {
	const char *name; /* as the model knows it */
	const char *description;
	const char *schema; /* JSON */
};

struct model_request {
	const struct target *target;
	int64_t silence_seconds;
	bool is_plain;	    /* a summary or a test: with no output schema and no thinking options */
	const char *effort; /* or NULL */
	const char *system; /* or NULL */
	const char *tools;  /* a JSON array of what write_tool() wrote, or NULL */
	int64_t max_output_tokens; /* or 0 */
	const struct conversation *conversation;
};

struct wire {
	const char *name; /* stored with opaque values, so it never changes */
	const char *path;
	const char *key_header;	    /* what comes before the API key */
	const char *version_header; /* or NULL */

	/* `entry` is from a user, a tool or the assistant: see core/transcript.h. */
	void (*add_entry)(struct conversation *conversation, json_object *entry);
	void (*write_tool)(GString *out, const struct tool_spec *tool);
	void (*write_request)(GString *out, const struct model_request *request);

	bool (*read_event)(struct reply *reply, json_object *event, struct error *err);
	/* The JSON to keep for a finished thinking part, or NULL. The caller owns it. */
	char *(*seal_thinking)(const struct part *part);
};

extern const struct wire anthropic_wire, chat_completions_wire, responses_wire;

const struct wire *wire_of(const struct connection *connection);

/* The JSON text of a part's opaque value, if it has one and it is this wire's. */
const char *wire_opaque(const struct wire *wire, json_object *part);
/* The schema that the answer to this request has to fit, or NULL. */
const char *wire_output_schema(const struct model_request *request);
/* What a model is shown for a tool result that has no text. */
#define WIRE_EMPTY_RESULT "(no output)"

/* The rest is what OpenAI's two APIs have in common. */

/* Where an image or a document is, which may be a data: URL. The caller owns it. */
char *wire_media_url(json_object *block);
/* A user's message, unless `parts`, which are the items of a JSON array, are none. */
void wire_write_user_parts(GString *out, const GString *parts);
struct part_writers {
	void (*text)(GString *out, const char *text, size_t size);
	void (*media)(GString *out, json_object *block);
};

void wire_write_user(GString *out, json_object *content, const struct part_writers *write);
/* Writes a tool's result as the text `key`. Its media are held, to follow as the user's. */
void wire_write_result(struct conversation *conversation, const char *key, json_object *entry,
		       const struct part_writers *write);
/* The members that describe an output schema. */
void wire_write_named_schema(GString *out, const char *schema);

/* As reply_find_part(), but adds the part if there is none. */
struct part *wire_open_part(struct reply *reply, enum part_type type, int64_t index);

struct usage_keys {
	const char *input, *input_details, *output;
};

/* Takes tokens, and any cost, from `counts` unless that is NULL. */
void wire_read_usage(struct reply *reply, json_object *counts, const struct usage_keys *keys);
