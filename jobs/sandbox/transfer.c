#include "jobs/sandbox/transfer.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/path.h"
#include "core/blob.h"
#include "jobs/sandbox/frames.h"

enum { TIMEOUT_MS = 5 * 60 * 1000 };

struct transfer {
	int channel;
	int64_t deadline_ms;
	const char *path;
	json_object *arguments;
	GString *buffer;
};

static struct transfer begin(const struct sandbox *box, const char *path)
{
	json_object *arguments = json_object_new_object();

	json_object_object_add(arguments, "path", json_object_new_string(path));
	return (struct transfer){ sandbox_channel(box), clock_steady_ms() + TIMEOUT_MS, path,
				  arguments, g_string_new(NULL) };
}

static void transfer_clear(struct transfer *transfer)
{
	json_object_put(transfer->arguments);
	g_string_free(transfer->buffer, true);
}
#define auto_transfer __attribute__((cleanup(transfer_clear)))

static void set_number(struct transfer *transfer, const char *name, int64_t value)
{
	json_object_object_add(transfer->arguments, name, json_object_new_int64(value));
}

/* The channel is out of step, and nothing more may go over it. Returns false. */
static bool abandon(const struct transfer *transfer)
{
	shutdown(transfer->channel, SHUT_RDWR);
	return false;
}

static bool broke(struct error *err)
{
	return fail(err, ERR_UNAVAILABLE, "The sandbox ended, or broke the protocol.");
}

/* Sends or receives, by `direction`, exactly `size` bytes. */
static bool move(const struct transfer *transfer, short direction, void *bytes, size_t size,
		 struct error *err)
{
	for (char *at = bytes, *end = at + size; at < end;) {
		ssize_t count = direction == POLLIN
					? recv(transfer->channel, at, end - at, MSG_DONTWAIT)
					: send(transfer->channel, at, end - at,
					       MSG_DONTWAIT | MSG_NOSIGNAL);
		bool must_wait = count < 0 && errno == EAGAIN;
		int64_t left_ms = transfer->deadline_ms - clock_steady_ms();

		if (left_ms <= 0 || (count <= 0 && !must_wait))
			return broke(err);
		if (must_wait)
			poll(&(struct pollfd){ transfer->channel, direction, 0 }, 1, (int)left_ms);
		else
			at += count;
	}
	return true;
}

static bool send_buffer(const struct transfer *transfer, struct error *err)
{
	bool ok = move(transfer, POLLOUT, transfer->buffer->str, transfer->buffer->len, err);

	g_string_truncate(transfer->buffer, 0);
	return ok;
}

/* Leaves the payload in the buffer. */
static bool receive_frame(const struct transfer *transfer, uint32_t *type, struct error *err)
{
	struct frame_header header;

	if (!move(transfer, POLLIN, &header, sizeof(header), err))
		return false;
	if (le32toh(header.size) > FRAME_MAX_DATA_BYTES)
		return broke(err);
	*type = le32toh(header.type);
	g_string_set_size(transfer->buffer, le32toh(header.size));
	return move(transfer, POLLIN, transfer->buffer->str, transfer->buffer->len, err);
}

/* The buffer holds the name of an errno, since the sandbox's numbers may not be ours. */
static bool explain(const struct transfer *transfer, struct error *err)
{
	static const struct {
		int number;
		enum error_kind kind;
	} causes[] = {
		{ ENOENT, ERR_NOT_FOUND }, { EFBIG, ERR_TOO_LARGE },  { EEXIST, ERR_CONFLICT },
		{ EISDIR, ERR_CONFLICT },  { ENOTDIR, ERR_CONFLICT }, { EACCES, ERR_INVALID },
		{ ENOSPC, ERR_INVALID },   { EROFS, ERR_INVALID },    { ENAMETOOLONG, ERR_INVALID },
	};
	g_autofree char *path = g_utf8_make_valid(transfer->path, -1);

	for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
		if (!strcmp(transfer->buffer->str, strerrorname_np(causes[i].number)))
			return fail(err, causes[i].kind, "%s: %s.", path,
				    g_strerror(causes[i].number));
	}
	return fail(err, ERR_INVALID, "%s: the sandbox could not read or change it.", path);
}

/* Sends what is in the buffer, and gives up to `max_bytes` of data to the sink. */
static bool conclude(const struct transfer *transfer, int64_t max_bytes, transfer_sink *sink,
		     void *context, struct error *err)
{
	const GString *payload = transfer->buffer;
	uint32_t type = FRAME_DATA;
	bool ok = send_buffer(transfer, err);

	while (ok && (ok = receive_frame(transfer, &type, err)) && type == FRAME_DATA) {
		max_bytes -= (int64_t)payload->len;
		ok = sink && max_bytes >= 0 ? sink(context, payload->str, payload->len, err)
					    : broke(err);
	}
	if (ok && type == FRAME_FAILURE)
		return explain(transfer, err);
	return (ok && (type == FRAME_RESULT || broke(err))) || abandon(transfer);
}

static void ask(const struct transfer *transfer, const char *operation)
{
	frames_put_call(transfer->buffer, FRAME_TRANSFER, 0, operation, transfer->arguments);
}

static bool perform(const struct transfer *transfer, const char *operation, struct error *err)
{
	ask(transfer, operation);
	return conclude(transfer, 0, NULL, NULL, err);
}

/* One allocation holds the entry and its two strings. */
static struct tree_entry *entry_new(const struct tree_record *record, const char *strings)
{
	size_t path_size = le16toh(record->path_size), target_size = le16toh(record->target_size);
	struct tree_entry *entry = g_malloc0(sizeof(*entry) + path_size + target_size + 2);
	char *path = (char *)(entry + 1);

	*entry = (struct tree_entry){ .path = memcpy(path, strings, path_size),
				      .target = memcpy(path + path_size + 1, strings + path_size,
						       target_size),
				      .mode = le16toh(record->mode),
				      .size = (int64_t)(le64toh(record->size) & INT64_MAX),
				      .mtime_ms = (int64_t)le64toh(record->mtime_ms),
				      .stamp = (int64_t)le64toh(record->stamp),
				      .is_unreadable = record->is_unreadable };
	return entry;
}

struct catalogue {
	GPtrArray *entries;
	int64_t max_entries;
};

static bool take_records(void *context, const char *bytes, size_t size, struct error *err)
{
	struct catalogue *catalogue = context;
	struct tree_record record;

	for (const char *end = bytes + size; bytes < end;) {
		if ((size_t)(end - bytes) < sizeof(record) ||
		    catalogue->entries->len >= catalogue->max_entries)
			return broke(err);
		memcpy(&record, bytes, sizeof(record));
		bytes += sizeof(record);

		size_t strings_size = le16toh(record.path_size) + le16toh(record.target_size);

		if ((size_t)(end - bytes) < strings_size)
			return broke(err);

		struct tree_entry *entry = entry_new(&record, bytes);

		g_ptr_array_add(catalogue->entries, entry);
		if (!path_stays_below(entry->path))
			return broke(err);
		bytes += strings_size;
	}
	return true;
}

bool transfer_list(struct sandbox *box, const char *root, int64_t max_entries, GPtrArray **out,
		   struct error *err)
{
	auto_transfer struct transfer transfer = begin(box, root);
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);

	set_number(&transfer, "limit", max_entries);
	ask(&transfer, "list");
	if (!conclude(&transfer, TREE_MAX_BYTES, take_records,
		      &(struct catalogue){ entries, max_entries }, err))
		return false;
	*out = g_steal_pointer(&entries);
	return true;
}

bool transfer_to_blob(void *context, const char *bytes, size_t size, struct error *err)
{
	return blob_write(context, bytes, size, err);
}

bool transfer_to_string(void *context, const char *bytes, size_t size, struct error *err)
{
	g_string_append_len(context, bytes, (gssize)size);
	return true;
}

bool transfer_get(struct sandbox *box, const char *path, int64_t max_bytes, transfer_sink *sink,
		  void *context, struct error *err)
{
	auto_transfer struct transfer transfer = begin(box, path);

	set_number(&transfer, "limit", max_bytes);
	ask(&transfer, "get");
	return conclude(&transfer, max_bytes, sink, context, err);
}

bool transfer_put(struct sandbox *box, const char *path, const struct transfer_source *source,
		  struct error *err)
{
	auto_transfer struct transfer transfer = begin(box, path);
	g_autoptr(GString) piece = g_string_new(NULL);

	set_number(&transfer, "size", source->size);
	set_number(&transfer, "mode", source->mode & ACCESSPERMS);
	set_number(&transfer, "mtime_ms", MAX(source->mtime_ms, 0));
	ask(&transfer, "put");
	for (int64_t at = 0; at < source->size; at += FRAME_MAX_DATA_BYTES) {
		size_t size = MIN(source->size - at, FRAME_MAX_DATA_BYTES);

		if ((at && !send_buffer(&transfer, err)) ||
		    (!source->bytes && !blob_read_range(source->fd, source->offset + at, size,
							g_string_truncate(piece, 0), err)))
			return abandon(&transfer);
		frames_put(transfer.buffer, FRAME_DATA, 0,
			   source->bytes ? source->bytes + at : piece->str, size);
	}
	return conclude(&transfer, 0, NULL, NULL, err);
}

bool transfer_make_directory(struct sandbox *box, const char *path, mode_t mode, struct error *err)
{
	auto_transfer struct transfer transfer = begin(box, path);

	set_number(&transfer, "mode", mode & ACCESSPERMS);
	return perform(&transfer, "mkdir", err);
}

bool transfer_make_link(struct sandbox *box, const char *path, const char *target,
			struct error *err)
{
	auto_transfer struct transfer transfer = begin(box, path);

	json_object_object_add(transfer.arguments, "target", json_object_new_string(target));
	return perform(&transfer, "link", err);
}

bool transfer_remove(struct sandbox *box, const char *path, struct error *err)
{
	auto_transfer struct transfer transfer = begin(box, path);

	return perform(&transfer, "remove", err);
}
