#include "jobs/toolserver/call.h"

#include <endian.h>
#include <string.h>
#include <unistd.h>

void *must(void *pointer)
{
	if (!pointer)
		abort();
	return pointer;
}

static void read_exactly(void *buffer, size_t size)
{
	for (size_t at = 0; at < size;) {
		ssize_t count = read(STDIN_FILENO, (char *)buffer + at, size - at);

		if (count <= 0)
			exit(EXIT_SUCCESS);
		at += count;
	}
}

struct call call_receive(void)
{
	struct frame_header header;

	read_exactly(&header, sizeof(header));

	struct call call = { le32toh(header.type), le32toh(header.call), NULL,
			     le32toh(header.size) };

	if (call.size > FRAME_MAX_CALL_BYTES)
		exit(EXIT_FAILURE);
	call.payload = must(malloc(call.size + 1));
	read_exactly(call.payload, call.size);
	return call;
}

void call_send(enum frame_type type, uint32_t number, const char *bytes, size_t size)
{
	struct frame_header header = { htole32(type), htole32(number), htole32(size) };

	fwrite(&header, sizeof(header), 1, stdout);
	fwrite(bytes, 1, size, stdout);
	if (fflush(stdout))
		exit(EXIT_SUCCESS);
}

void call_answer(uint32_t number, bool ok, const char *bytes, size_t size)
{
	call_send(ok ? FRAME_RESULT : FRAME_FAILURE, number, bytes,
		  size < FRAME_MAX_RESULT_BYTES ? size : FRAME_MAX_RESULT_BYTES);
}

/* The string at *offset, which moves past it. */
static struct bytes next_string(const struct call *call, size_t *offset)
{
	uint32_t size;

	if (call->size - *offset <= sizeof(size))
		return (struct bytes){ 0 };
	memcpy(&size, call->payload + *offset, sizeof(size));

	struct bytes string = { call->payload + *offset + sizeof(size), le32toh(size) };

	if (string.size >= call->size - *offset - sizeof(size) || string.data[string.size])
		return (struct bytes){ 0 };
	*offset += sizeof(size) + string.size + 1;
	return string;
}

const char *call_tool(const struct call *call)
{
	size_t offset = 0;

	return next_string(call, &offset).data ?: "";
}

struct bytes call_bytes(const struct call *call, const char *name)
{
	size_t offset = 0;

	next_string(call, &offset);
	for (;;) {
		struct bytes key = next_string(call, &offset);
		struct bytes value = next_string(call, &offset);

		if (!key.data || !strcmp(key.data, name))
			return value;
	}
}

const char *call_text(const struct call *call, const char *name)
{
	return call_bytes(call, name).data ?: "";
}

bool call_flag(const struct call *call, const char *name)
{
	return !strcmp(call_text(call, name), "true");
}
