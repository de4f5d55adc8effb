/*
 * query.h - running SQL.
 *
 * SQL is static text, prepared once per connection; values are always bound, to ?1, ?2 and so
 * on. Bound text is borrowed until the statement is released.
 */
#pragma once

#include "store/db.h"

struct query_arg {
	enum { ARG_END, ARG_INT, ARG_TEXT } type;
	int64_t integer;
	const char *text; /* NULL binds as NULL */
};

static inline struct query_arg query_int(int64_t integer)
{
	return (struct query_arg){ .type = ARG_INT, .integer = integer };
}

static inline struct query_arg query_text(const char *text)
{
	return (struct query_arg){ .type = ARG_TEXT, .text = text };
}

/* ARGS(a, b, ...) lists up to twelve integers and strings to bind. */
#define ARGS(...) ((const struct query_arg[]){ ARGS_1(__VA_ARGS__), { 0 } })
#define ARG(x) _Generic(x, char * : query_text, const char * : query_text, default : query_int)(x)
#define ARGS_1(x, ...) ARG(x) __VA_OPT__(, ARGS_2(__VA_ARGS__))
#define ARGS_2(x, ...) ARG(x) __VA_OPT__(, ARGS_3(__VA_ARGS__))
#define ARGS_3(x, ...) ARG(x) __VA_OPT__(, ARGS_4(__VA_ARGS__))
#define ARGS_4(x, ...) ARG(x) __VA_OPT__(, ARGS_5(__VA_ARGS__))
#define ARGS_5(x, ...) ARG(x) __VA_OPT__(, ARGS_6(__VA_ARGS__))
#define ARGS_6(x, ...) ARG(x) __VA_OPT__(, ARGS_7(__VA_ARGS__))
#define ARGS_7(x, ...) ARG(x) __VA_OPT__(, ARGS_8(__VA_ARGS__))
#define ARGS_8(x, ...) ARG(x) __VA_OPT__(, ARGS_9(__VA_ARGS__))
#define ARGS_9(x, ...) ARG(x) __VA_OPT__(, ARGS_10(__VA_ARGS__))
#define ARGS_10(x, ...) ARG(x) __VA_OPT__(, ARGS_11(__VA_ARGS__))
#define ARGS_11(x, ...) ARG(x) __VA_OPT__(, ARG(__VA_ARGS__))

/* Resets and unbinds, so that no forgotten cursor pins the log. */
void query_release(sqlite3_stmt **stmt);
#define auto_stmt __attribute__((cleanup(query_release)))

/* A bound statement for an auto_stmt variable, or NULL. `args` may be NULL. */
MUST_CHECK sqlite3_stmt *query_start(struct db *db, const char *sql, const struct query_arg *args,
				     struct error *err);

enum query_step { QUERY_FAILED, QUERY_DONE, QUERY_ROW };

/* Passes on the failure of query_start(), so that callers check once. */
MUST_CHECK enum query_step query_step(sqlite3_stmt *stmt, struct error *err);
/* Steps to the first row. Without one it fails with "No <noun> has the id <id>." */
MUST_CHECK bool query_find(sqlite3_stmt *stmt, const char *noun, const char *id, struct error *err);

/* Runs a statement that returns nothing. */
MUST_CHECK bool query_run(struct db *db, const char *sql, const struct query_arg *args,
			  struct error *err);
/* Runs a query for one integer. No row, or NULL, gives 0. */
MUST_CHECK bool query_integer(struct db *db, const char *sql, const struct query_arg *args,
			      int64_t *out, struct error *err);
/* Whether a query has any row. */
MUST_CHECK bool query_exists(struct db *db, const char *sql, const struct query_arg *args,
			     bool *out, struct error *err);

/* Borrowed until the next step. NULL for NULL. */
static inline const char *column_text(sqlite3_stmt *stmt, int column)
{
	return (const char *)sqlite3_column_text(stmt, column);
}

static inline int64_t column_int(sqlite3_stmt *stmt, int column)
{
	return sqlite3_column_int64(stmt, column);
}

/* The index of the column's text in `names`, which ends with NULL. The schema vouches for it. */
int column_choice(sqlite3_stmt *stmt, int column, const char *const *names);
