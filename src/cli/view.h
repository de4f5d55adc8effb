/*
 * view.h - showing JSON on standard output: as a table, as one thing's details, or with --json as
 * it is.
 *
 * On a terminal a table has headings and lines up. Piped, it is one line a row with tabs between
 * the cells, and values are not formatted.
 */
#pragma once

#include "cli/format.h"

/* Tables of these end with { 0 }. */
struct column {
	const char *label;
	const char *path;  /* to the value, such as "model.id" */
	formatter *format; /* never given null; the default is format_plain */
	bool is_status;	   /* coloured by what the word means */
};

/* --json. */
extern const GOptionEntry view_options[];
bool view_wants_json(void);

/* `rows` is an array, and --json prints that array. `when_empty` is said on a terminal. */
void view_table(const struct column *columns, json_object *rows, const char *when_empty);
/* "Label: value" lines, leaving out those with no value. */
void view_details(const struct column *columns, json_object *object);
/* A line that says what was done to `object`. */
void view_result(json_object *object, const char *fmt, ...) G_GNUC_PRINTF(2, 3);

/* Borrows the value at a path such as "model.id". NULL if there is none. */
json_object *view_value_at(json_object *object, const char *path);
