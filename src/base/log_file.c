#include "base/log_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"

/* Also the longest line that can be read. */
enum { WINDOW_BYTES = 64 << 10 };

static char *name_file(const char *path, int age)
{
	return age ? g_strdup_printf("%s.%d", path, age) : g_strdup(path);
}

bool log_file_rotate(const char *path)
{
	static ino_t last_seen;
	struct stat file = { 0 };
	bool has_moved = lstat(path, &file) || file.st_ino != last_seen;

	last_seen = file.st_ino;
	if (!S_ISREG(file.st_mode) || file.st_size < LOG_FILE_MAX_BYTES)
		return has_moved;
	for (int age = LOG_FILE_COUNT - 1; age; age--) {
		g_autofree char *from = name_file(path, age - 1);
		g_autofree char *to = name_file(path, age);

		(void)rename(from, to);
	}
	return true;
}

/* Returns whether the reader wants more. */
static bool read_file(int fd, off_t end, log_file_reader *read_line, void *context)
{
	g_autofree char *window = g_malloc(WINDOW_BYTES);

	while (end > 0) {
		off_t start = MAX(end - WINDOW_BYTES, 0);

		if (pread(fd, window, end - start, start) != end - start)
			return true;

		const char *newline = memrchr(window, '\n', end - start);

		end = start;
		while (newline) {
			const char *before = memrchr(window, '\n', newline - window);
			const char *line = before ? before + 1 : window;

			/* It begins in the next window, unless it is too long for any. */
			if (!before && start) {
				end += (newline + 1 - window) % WINDOW_BYTES;
				break;
			}
			if (!read_line(line, newline - line, context))
				return false;
			newline = before;
		}
	}
	return true;
}

void log_file_read_backwards(const char *path, log_file_reader *read_line, void *context)
{
	for (int age = 0; age < LOG_FILE_COUNT; age++) {
		g_autofree char *name = name_file(path, age);
		auto_fd int fd = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		struct stat file;

		if (fd >= 0 && !fstat(fd, &file) && S_ISREG(file.st_mode) &&
		    !read_file(fd, file.st_size, read_line, context))
			return;
	}
}
