/* log_file.h - the files of a log: PATH, and before it PATH.1, PATH.2 and so on. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { LOG_FILE_MAX_BYTES = 10 << 20, LOG_FILE_COUNT = 5 };

/*
 * Sets a full file aside and drops the oldest. Returns whether writers have to open the path
 * again, as they also do when something else has moved the file. One process calls it.
 */
bool log_file_rotate(const char *path);

/* Is lent a line without its newline. Returns whether it wants another. */
typedef bool log_file_reader(const char *line, size_t size, void *context);

/* From the newest whole line back, through every file that can be read. */
void log_file_read_backwards(const char *path, log_file_reader *read_line, void *context);
