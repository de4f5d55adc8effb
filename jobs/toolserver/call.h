/* call.h - the tool server's end of the protocol. It exits when the runner's end closes. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "jobs/toolserver/protocol.h"

struct call {
	enum frame_type type;
	uint32_t number;
	char *payload; /* owned */
	size_t size;
};

struct bytes {
	const char *data; /* NUL-terminated, though it may hold others; NULL if absent */
	size_t size;
};

/* Blocks until the whole of the next frame has come. */
struct call call_receive(void);
void call_send(enum frame_type type, uint32_t number, const char *bytes, size_t size);
/* Ends a call. */
void call_answer(uint32_t number, bool ok, const char *bytes, size_t size);

const char *call_tool(const struct call *call);
struct bytes call_bytes(const struct call *call, const char *name);
/* "" if it is absent. */
const char *call_text(const struct call *call, const char *name);
bool call_flag(const struct call *call, const char *name);

/* A tool that runs in a process of its own, writes its result to `out` and says what that is. */
enum outcome { OUTCOME_FAILURE, OUTCOME_TEXT, OUTCOME_MEDIA };
typedef enum outcome file_tool(const struct call *call, FILE *out);

/* For `return complain(out, ...)`: writes a tool's error message, and is OUTCOME_FAILURE. */
#define complain(out, ...) (fprintf(out, __VA_ARGS__), OUTCOME_FAILURE)

static inline void drop_memory(void *pointer)
{
	free(*(void **)pointer);
}

static inline void drop_file(FILE **file)
{
	if (*file)
		fclose(*file);
}

#define auto_free __attribute__((cleanup(drop_memory)))
#define auto_file __attribute__((cleanup(drop_file)))

/* Exits unless `pointer`, a new allocation, is there. */
void *must(void *pointer);
