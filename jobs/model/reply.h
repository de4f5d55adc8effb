/* reply.h - what a model answers, gathered from its stream into a form common to all wires. */
#pragma once

#include "base/json.h"
#include "core/usage.h"

enum { REPLY_MAX_PARTS = 1024, REPLY_MAX_BYTES = 32 << 20 };

enum part_type { PART_TEXT, PART_CALL, PART_THINKING };

struct part {
	enum part_type type;
	int64_t index;	    /* the provider's number for it, or -1 */
	GString *text;	    /* for a call, its arguments */
	GString *signature; /* of thinking: what the wire will seal it with */
	char *call_id, *name;
	char *opaque; /* JSON that this wire needs back unchanged, or NULL */
};

enum finish { FINISH_NONE, FINISH_STOP, FINISH_CUT_OFF, FINISH_REFUSAL };

/* Why a request failed, as far as that decides what to do next. */
enum fault {
	FAULT_PERMANENT,
	FAULT_TRANSIENT,
	FAULT_OVERLOADED,
	FAULT_RATE_LIMITED,
	FAULT_BILLING,
	/* The request was refused for what it holds. */
	FAULT_TOO_LONG,
	FAULT_OUTPUT_TOO_LONG,
	FAULT_MEDIA,
	FAULT_THINKING,
	FAULT_UNEXPLAINED,
};

struct reply {
	GPtrArray *parts;
	GString *text; /* of all text parts together, which is what clients see */
	bool has_thinking;
	bool has_refusal; /* some of its text is one */
	enum finish finish;
	bool complete;	       /* the stream said that it was over */
	char *refusal_details; /* a JSON object, or NULL */
	struct usage usage;
	bool has_usage;
	bool has_cost; /* the provider itself said what it charges */
	int64_t nano_usd;

	long status;			 /* of HTTP, or 0 if there was no response */
	bool was_refused, was_cancelled; /* by the provider, and by us */
	enum fault fault;
	int64_t retry_after_ms;
};

void reply_init(struct reply *reply);
void reply_clear(struct reply *reply);
#define auto_reply __attribute__((cleanup(reply_clear)))

struct part *reply_add_part(struct reply *reply, enum part_type type, int64_t index);
/* The latest part of that type and, unless `index` is -1, that index. NULL if there is none. */
struct part *reply_find_part(const struct reply *reply, enum part_type type, int64_t index);
/* Adds the string object[key], if there is one, to the part's text. */
void reply_extend(struct reply *reply, struct part *part, json_object *object, const char *key);
/* Of all that its parts hold. */
size_t reply_size(const struct reply *reply);
/* A token count, made safe to add up. Absent counts as `otherwise`. */
int64_t reply_count(json_object *usage, const char *key, int64_t otherwise);

/* Fails with the provider's own `error` value, and sets the fault. `status` is 0 in a stream. */
bool reply_fail(struct reply *reply, long status, json_object *error, struct error *err);
