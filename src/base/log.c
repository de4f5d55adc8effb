#include "base/log.h"

#include <fcntl.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/emit.h"

const char *const log_level_names[] = { "debug", "info", "warn", "error", NULL };

static struct {
	const char *process, *path;
	enum log_level least;
	int fd;
	const atomic_uint *rotations;
	atomic_uint rotations_seen;
} sink = { "managed-agents", .least = LOG_LEVEL_INFO, .fd = -1 };

bool log_level_parse(const char *name, enum log_level *out)
{
	for (int level = 0; log_level_names[level]; level++) {
		if (!g_ascii_strcasecmp(name, log_level_names[level])) {
			*out = level;
			return true;
		}
	}
	return false;
}

static int open_file(void)
{
	return open(sink.path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
}

void log_open(const char *process, const char *path)
{
	sink.process = process;
	sink.path = path;
	sink.fd = open_file();
	log_level_parse(g_getenv(LOG_LEVEL_VARIABLE) ?: "", &sink.least);
}

void log_follow_rotations(const atomic_uint *rotations)
{
	sink.rotations = rotations;
}

bool log_wants(enum log_level level)
{
	return level >= sink.least;
}

/* The descriptor keeps its number, so other threads can go on writing meanwhile. */
static void reopen_if_rotated(void)
{
	unsigned rotations = sink.rotations ? *sink.rotations : 0;

	if (atomic_exchange(&sink.rotations_seen, rotations) == rotations)
		return;

	auto_fd int fresh = open_file();

	if (fresh >= 0)
		dup3(fresh, sink.fd, O_CLOEXEC);
}

/* One write, so that processes cannot interleave. A failure has nowhere to be reported. */
static void put_line(int fd, const GString *line)
{
	G_GNUC_UNUSED ssize_t written = write(fd, line->str, line->len);
}

struct log_line log_begin(enum log_level level, const char *message)
{
	struct log_line line = { level, g_string_sized_new(255) };
	g_autofree char *text = g_utf8_make_valid(message, -1);

	emit_object(line.json, NULL);
	emit_text(line.json, "level", log_level_names[level]);
	emit_time(line.json, "time", clock_wall_ms());
	emit_text(line.json, "process", sink.process);
	emit_text(line.json, "msg", text);
	return line;
}

void log_end(struct log_line *line)
{
	g_autoptr(GString) json = g_steal_pointer(&line->json);

	if (!log_wants(line->level))
		return;
	emit_object_end(json);
	g_string_append_c(json, '\n');
	if (sink.fd >= 0) {
		reopen_if_rotated();
		put_line(sink.fd, json);
	}
	/* The terminal that `start` runs in is kept for what needs attention. */
	if (line->level > LOG_LEVEL_INFO)
		put_line(STDERR_FILENO, json);
}

void log_write(enum log_level level, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	g_autofree char *message = g_strdup_vprintf(fmt, args);
	va_end(args);

	struct log_line line = log_begin(level, message);

	log_end(&line);
}
