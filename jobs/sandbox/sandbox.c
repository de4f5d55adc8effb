#include "jobs/sandbox/sandbox.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/media.h"
#include "core/memory_mount.h"
#include "jobs/sandbox/bubblewrap.h"
#include "jobs/sandbox/frames.h"
#include "jobs/sandbox/launcher.h"
#include "jobs/sandbox/shelf.h"

enum {
	START_TIMEOUT_MS = 30000,
	EXIT_TIMEOUT_MS = 2000,
	/* The tool server keeps the time of calls. This is for one that does not answer at all. */
	ANSWER_GRACE_MS = 10000,
	CANCEL_TIMEOUT_MS = 2000,
	READ_BYTES = 65536,
};

struct sandbox {
	struct launched process;
	bool is_successor; /* its session had another, and the model has yet to hear */
};

/* A set of calls on its way through the channel. */
struct exchange {
	int channel;
	GString *unsent, *received;
	size_t sent;
	int64_t deadline_ms;
};

static bool await_input(int fd, int timeout_ms)
{
	return TEMP_FAILURE_RETRY(poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, timeout_ms)) > 0;
}

static bool make_directory(const char *path, mode_t mode, struct error *err)
{
	if (mkdir(path, mode) && errno != EEXIST)
		return fail_errno(err, "Cannot create a sandbox's directory");
	/* The sandbox sees only mounts of what is inside, so it cannot put a link here. */
	if (geteuid() == 0 && lchown(path, SANDBOX_HOST_ID, SANDBOX_HOST_ID))
		return fail_errno(err, "Cannot give a sandbox its directory");
	return true;
}

static bool make_directories(const char *directory, struct error *err)
{
	if (!make_directory(directory, S_IRWXU, err))
		return false;
	for (const struct sandbox_mount *mount = sandbox_mounts; mount->name; mount++) {
		g_autofree char *path = g_build_filename(directory, mount->name, NULL);

		if (!make_directory(path, S_IRWXU, err))
			return false;
		chmod(path, S_IRWXU); /* a command may have locked the next sandbox out */
	}
	return shelf_make(directory, err);
}

bool sandbox_add_memory(const char *directory, const char *slug, struct error *err)
{
	g_autofree char *stores = g_build_filename(directory, SANDBOX_MEMORY_NAME, NULL);
	g_autofree char *source = g_build_filename(stores, slug, NULL);
	g_autofree char *place = g_build_filename(MEMORY_MOUNTS, slug, NULL);

	if (!make_directory(directory, S_IRWXU, err) || !make_directory(stores, S_IRWXU, err) ||
	    !make_directory(source, S_IRWXU, err))
		return false;
	chmod(source, S_IRWXU);
	return shelf_make_mount_point(directory, place, err);
}

bool sandbox_has_memory(const char *directory, const char *slug)
{
	g_autofree char *source = g_build_filename(directory, SANDBOX_MEMORY_NAME, slug, NULL);
	g_autofree char *mount_point = g_build_filename(directory, MEMORY_MOUNTS, slug, NULL);

	return !access(source, F_OK) && !access(mount_point, F_OK);
}

void sandbox_remove_unused(const char *directory)
{
	for (const struct sandbox_mount *mount = sandbox_mounts; mount->name; mount++) {
		g_autofree char *path = g_build_filename(directory, mount->name, NULL);

		rmdir(path);
	}
	shelf_remove_unused(directory);
	rmdir(directory);
}

static const char *remedy(const char *complaint)
{
	if (strstr(complaint, "not installed"))
		return "Install the package bubblewrap.";
	if (strstr(complaint, "namespace") || strstr(complaint, "uid map") ||
	    strstr(complaint, "RTM_NEWADDR") || strstr(complaint, "mount proc"))
		return "Sandboxes need unprivileged user namespaces. Allow them with sysctl: "
		       "kernel.apparmor_restrict_unprivileged_userns=0 on Ubuntu, "
		       "kernel.unprivileged_userns_clone=1 on Debian, and user.max_user_namespaces "
		       "above 0. A container has to allow them too.";
	return "";
}

static bool await_ready(const struct launched *process, struct error *err)
{
	struct frame_header header;
	char complaint[200] = "";

	if (await_input(process->channel, START_TIMEOUT_MS) &&
	    recv(process->channel, &header, sizeof(header), MSG_DONTWAIT) == sizeof(header) &&
	    le32toh(header.type) == FRAME_READY)
		return true;
	if (read(process->diagnostics, complaint, sizeof(complaint) - 1) <= 0)
		return fail(err, ERR_INTERNAL, "The sandbox did not start, and gave no reason.");
	g_strstrip(complaint);
	return fail(err, ERR_INTERNAL, "The sandbox did not start (%s). %s", complaint,
		    remedy(complaint));
}

bool sandbox_start(const char *directory, struct sandbox **out, struct error *err)
{
	g_autofree char *workspace = g_build_filename(directory, sandbox_mounts->name, NULL);
	bool is_successor = g_file_test(workspace, G_FILE_TEST_EXISTS);
	struct launched process;

	if (!make_directories(directory, err) || !launcher_spawn(directory, &process, err))
		return false;

	struct sandbox *box = g_new(struct sandbox, 1);
	bool ready = await_ready(&process, err);

	drop_fd(&process.diagnostics);
	*box = (struct sandbox){ process, is_successor };
	if (ready)
		*out = box;
	else
		sandbox_stop(box);
	return ready;
}

void sandbox_stop(struct sandbox *box)
{
	int pidfd = box->process.pidfd;

	/* The tool server exits, and bubblewrap after it, once the kernel has ended the rest. */
	close(box->process.channel);
	if (!await_input(pidfd, EXIT_TIMEOUT_MS)) {
		pidfd_send_signal(pidfd, SIGKILL, NULL, 0);
		await_input(pidfd, EXIT_TIMEOUT_MS);
	}
	close(pidfd);
	g_free(box);
}

int sandbox_channel(const struct sandbox *box)
{
	return box->process.channel;
}

bool sandbox_is_alive(const struct sandbox *box)
{
	/* Between calls it has nothing to say, so any input is its end. */
	return !await_input(box->process.channel, 0);
}

static bool is_allowed(const struct sandbox_batch *batch, uint32_t type, uint32_t number,
		       size_t size)
{
	static const size_t max_sizes[] = {
		[FRAME_RESULT] = FRAME_MAX_RESULT_BYTES,
		[FRAME_FAILURE] = FRAME_MAX_RESULT_BYTES,
		[FRAME_MEDIA] = MEDIA_MAX_PDF_BYTES,
		[FRAME_OUTPUT] = FRAME_MAX_OUTPUT_BYTES,
	};

	return type < G_N_ELEMENTS(max_sizes) && max_sizes[type] && size <= max_sizes[type] &&
	       number < batch->count && !batch->calls[number].answered;
}

/* Takes the whole frames that have come, and counts down `open`. */
static bool take_frames(GString *received, const struct sandbox_batch *batch, size_t *open,
			struct error *err)
{
	struct frame_header header;

	while (received->len >= sizeof(header)) {
		memcpy(&header, received->str, sizeof(header));

		uint32_t type = le32toh(header.type), number = le32toh(header.call);
		const char *payload = received->str + sizeof(header);
		size_t size = le32toh(header.size);

		if (!is_allowed(batch, type, number, size))
			return fail(err, ERR_INTERNAL, "The sandbox broke the protocol.");
		if (received->len - sizeof(header) < size)
			break;
		if (type == FRAME_OUTPUT) {
			batch->observer->on_output(batch->observer->context, payload, size);
		} else {
			struct sandbox_call *call = &batch->calls[number];

			call->answered = true;
			call->failed = type == FRAME_FAILURE;
			call->is_media = type == FRAME_MEDIA;
			g_string_append_len(call->output, payload, (gssize)size);
			--*open;
		}
		g_string_erase(received, 0, (gssize)(sizeof(header) + size));
	}
	return true;
}

static bool receive_some(struct exchange *exchange, struct error *err)
{
	GString *received = exchange->received;
	size_t before = received->len;

	g_string_set_size(received, before + READ_BYTES);

	ssize_t size = recv(exchange->channel, received->str + before, READ_BYTES, MSG_DONTWAIT);

	g_string_truncate(received, before + MAX(size, 0));
	return size > 0 || fail(err, ERR_INTERNAL, "The sandbox ended unexpectedly.");
}

/* Sends what it can, then waits until there is input, room to send more, or a wakeup. */
static bool transfer(struct exchange *exchange, struct wakeup *wakeup, struct error *err)
{
	const GString *unsent = exchange->unsent;
	int64_t left_ms = exchange->deadline_ms - clock_steady_ms();

	if (exchange->sent < unsent->len) {
		/* A channel that has closed shows when it is read. */
		ssize_t sent = send(exchange->channel, unsent->str + exchange->sent,
				    unsent->len - exchange->sent, MSG_DONTWAIT | MSG_NOSIGNAL);

		exchange->sent += MAX(sent, 0);
	}

	struct pollfd polls[] = {
		{ exchange->channel, exchange->sent < unsent->len ? POLLIN | POLLOUT : POLLIN, 0 },
		{ wakeup->fd, POLLIN, 0 },
	};

	if (left_ms <= 0 || !poll(polls, G_N_ELEMENTS(polls), (int)left_ms))
		return fail(err, ERR_INTERNAL, "The sandbox stopped answering.");
	if (polls[1].revents)
		wakeup_wait(wakeup, 0);
	return !(polls[0].revents & ~POLLOUT) || receive_some(exchange, err);
}

bool sandbox_run(struct sandbox *box, const struct sandbox_batch *batch, struct error *err)
{
	struct wakeup *wakeup = batch->wakeup;
	size_t count = batch->count;
	g_autoptr(GString) unsent = g_string_new(NULL);
	g_autoptr(GString) received = g_string_new(NULL);
	struct exchange exchange = { box->process.channel, unsent, received,
				     .deadline_ms = clock_steady_ms() +
						    MAX(batch->timeout_ms, FILE_TOOL_TIMEOUT_MS) +
						    ANSWER_GRACE_MS };
	bool cancelling = false;

	if (box->is_successor)
		frames_put(unsent, FRAME_RESUMED, 0, "", 0);
	box->is_successor = false;
	for (size_t i = 0; i < count; i++)
		frames_put_call(unsent, FRAME_CALL, i, batch->calls[i].tool, batch->calls[i].input);
	for (size_t open = count; open;) {
		if (wakeup->cancelled && !cancelling) {
			cancelling = true;
			exchange.deadline_ms = clock_steady_ms() + CANCEL_TIMEOUT_MS;
			for (size_t i = 0; i < count; i++)
				frames_put(unsent, FRAME_CANCEL, i, "", 0);
		}
		if (!transfer(&exchange, wakeup, err) || !take_frames(received, batch, &open, err))
			return false;
	}
	return true;
}
