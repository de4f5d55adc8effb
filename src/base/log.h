/*
 * log.h - one JSON object a line, to standard error and to a file.
 *
 * Any thread may call. Log ids and causes, never prompts, commands, output or secrets.
 */
#pragma once

#include <glib.h>

enum log_level { LOG_LEVEL_INFO, LOG_LEVEL_WARN, LOG_LEVEL_ERROR };

/* Names this process in every line, and appends to the file at `path` from now on. */
void log_open(const char *process, const char *path);
void log_write(enum log_level level, const char *fmt, ...) G_GNUC_PRINTF(2, 3);

#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warn(...) log_write(LOG_LEVEL_WARN, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
