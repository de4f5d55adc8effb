/*
 * error.h - the one error type.
 *
 * A function that can fail returns bool, takes `err` last and writes its outputs only on
 * success. Only the top layer of a program logs an error or shows it to anyone.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum error_kind {
	ERR_INTERNAL,
	ERR_INVALID,
	ERR_UNAUTHENTICATED,
	ERR_FORBIDDEN,
	ERR_NOT_FOUND,
	ERR_BAD_METHOD,
	ERR_CONFLICT,
	ERR_STALE,	  /* a revision */
	ERR_PATH_TAKEN,	  /* by a memory */
	ERR_PRECONDITION, /* of a change to a memory */
	ERR_TOO_LARGE,
	ERR_UNPROCESSABLE,
	ERR_UPSTREAM, /* a provider that a request had to ask */
	ERR_DISK_FULL,
	ERR_UNAVAILABLE,
};

struct error {
	enum error_kind kind;
	const char *code; /* static: a cause that callers may branch on, or NULL */
	const char *rule; /* static: the kind of fault in `field`, such as "required", or NULL */
	char field[128];  /* path of the input at fault, such as "tools.0.type", or empty */
	char message[512];
};

/* These fill err, cutting a long message between characters. */
void error_set(struct error *err, enum error_kind kind, const char *code, const char *fmt, ...)
	G_GNUC_PRINTF(4, 5);
/* The message is the field's path followed by fmt: "name is required." */
void error_set_field(struct error *err, const char *field, const char *fmt, ...)
	G_GNUC_PRINTF(3, 4);
/* The message is fmt followed by the description of errno. */
void error_set_errno(struct error *err, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
/* Puts context in front of the message that err already holds. */
void error_prefix(struct error *err, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
/* If err is about a field, makes that a member of the field that fmt names. */
void error_nest_field(struct error *err, const char *fmt, ...) G_GNUC_PRINTF(2, 3);

/* For `return fail(...)`. Macros, so that the compiler can see that the value is false. */
static inline bool failure(void)
{
	return false;
}
#define fail(err, kind, ...) (error_set(err, kind, NULL, __VA_ARGS__), failure())
#define fail_code(err, kind, code, ...) (error_set(err, kind, code, __VA_ARGS__), failure())
#define fail_field(err, field, ...) (error_set_field(err, field, __VA_ARGS__), failure())
#define fail_rule(err, field, broken, ...)                                                         \
	(error_set_field(err, field, __VA_ARGS__), (err)->rule = (broken), failure())
#define fail_errno(err, ...) (error_set_errno(err, __VA_ARGS__), failure())
#define fail_within(err, ...) (error_prefix(err, __VA_ARGS__), failure())
