#include "base/log.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/emit.h"

static const char *process_name = "managed-agents";
static int file_fd = -1;

void log_open(const char *process, const char *path)
{
	process_name = process;
	file_fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
}

/* One write, so that processes cannot interleave. A failure has nowhere to be reported. */
static void put_line(int fd, const GString *line)
{
	G_GNUC_UNUSED ssize_t written = write(fd, line->str, line->len);
}

void log_write(enum log_level level, const char *fmt, ...)
{
	static const char *const level_names[] = { "info", "warn", "error" };
	g_autoptr(GString) line = g_string_new(NULL);
	va_list args;

	va_start(args, fmt);
	g_autofree char *bytes = g_strdup_vprintf(fmt, args);
	va_end(args);
	g_autofree char *message = g_utf8_make_valid(bytes, -1);

	emit_object(line, NULL);
	emit_text(line, "level", level_names[level]);
	emit_time(line, "time", clock_wall_ms());
	emit_text(line, "process", process_name);
	emit_text(line, "msg", message);
	emit_object_end(line);
	g_string_append_c(line, '\n');

	if (file_fd >= 0)
		put_line(file_fd, line);
	/* The terminal that `start` runs in is kept for what needs attention. */
	if (level > LOG_LEVEL_INFO)
		put_line(STDERR_FILENO, line);
}
