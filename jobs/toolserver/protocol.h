/*
 * protocol.h - what the runner and the tool server say to each other. Needs only libc.
 *
 * Each message is a header and `size` bytes. Several calls may be in flight, and each ends with
 * exactly one result or failure. The server shares a uid with the commands that it runs, so the
 * runner trusts nothing that it says.
 */
#pragma once

#include <stdint.h>

enum frame_type {
	FRAME_READY,	/* from the server, once, when it has started */
	FRAME_CALL,	/* strings: the tool's name, then the name and value of each argument */
	FRAME_CANCEL,	/* the call ends at once, with what it has so far */
	FRAME_RESUMED,	/* this sandbox takes the place of another, whose shell is gone */
	FRAME_RESULT,	/* from the server: bytes, meant as text */
	FRAME_FAILURE,	/* the same, for a call that failed */
	FRAME_MEDIA,	/* a result that is an image or a PDF */
	FRAME_OUTPUT,	/* part of what a command is printing; the call goes on */
	FRAME_TRANSFER, /* as a call, but none may be in flight beside it: see transfer.h */
	FRAME_DATA,	/* a piece of what a transfer carries, either way */
};

/* Little-endian. */
struct frame_header {
	uint32_t type;
	uint32_t call;
	uint32_t size;
};

/* A string in a call is a 32-bit size, that many bytes, and a NUL. */

/* Little-endian. One entry of a listed tree, followed by its path and then a link's target. */
struct tree_record {
	uint64_t size;
	uint64_t stamp;
	uint64_t mtime_ms;
	uint16_t mode; /* as st_mode */
	uint16_t is_unreadable;
	uint16_t path_size, target_size;
};

enum {
	FRAME_MAX_DATA_BYTES = 64 << 10,
	TREE_MAX_BYTES = 64 << 20, /* of records */
	FRAME_MAX_CALL_BYTES = 40 << 20,
	FRAME_MAX_RESULT_BYTES = 256 << 10,
	FRAME_MAX_OUTPUT_BYTES = 16 << 10,
	MAX_CALLS_IN_FLIGHT = 16,

	FILE_TOOL_TIMEOUT_MS = 60000,
};
