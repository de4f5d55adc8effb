/*
 * log.h - one JSON object a line, to a file and, from warnings up, to standard error.
 *
 * Any thread may call. Log ids and causes, never prompts, commands, output or secrets.
 */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#define LOG_LEVEL_VARIABLE "MANAGED_AGENTS_LOG_LEVEL"

enum log_level { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARN, LOG_LEVEL_ERROR };
extern const char *const log_level_names[];

/* Takes any letter case. */
bool log_level_parse(const char *name, enum log_level *out);

/* Names this process in every line, and appends to the file at `path` from now on. Borrows both. */
void log_open(const char *process, const char *path);
/* Opens the path again whenever the shared counter has changed: see log_file.h. */
void log_follow_rotations(const atomic_uint *rotations);
bool log_wants(enum log_level level);

struct log_line {
	enum log_level level;
	GString *json; /* an open object: emit further members, then end the line */
};

struct log_line log_begin(enum log_level level, const char *message);
void log_end(struct log_line *line);

void log_write(enum log_level level, const char *fmt, ...) G_GNUC_PRINTF(2, 3);

#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warn(...) log_write(LOG_LEVEL_WARN, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
