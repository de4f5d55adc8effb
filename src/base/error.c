#include "base/error.h"

#include <errno.h>
#include <string.h>

/* Messages quote input, so they may be long or not even text. */
static void copy_text(char *to, size_t size, const char *from)
{
	g_autofree char *valid = g_utf8_make_valid(from, -1);
	const char *end;

	g_strlcpy(to, valid, size);
	g_utf8_validate(to, -1, &end);
	to[end - to] = '\0';
}

static void set_message(struct error *err, const char *before, const char *fmt, va_list args,
			const char *after)
{
	g_autoptr(GString) text = g_string_new(before);

	g_string_append_vprintf(text, fmt, args);
	g_string_append(text, after);
	copy_text(err->message, sizeof(err->message), text->str);
}

static void set_cause(struct error *err, enum error_kind kind, const char *code, const char *field)
{
	err->kind = kind;
	err->code = code;
	err->rule = NULL;
	copy_text(err->field, sizeof(err->field), field);
}

void error_set(struct error *err, enum error_kind kind, const char *code, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	set_message(err, "", fmt, args, "");
	va_end(args);
	set_cause(err, kind, code, "");
}

void error_set_field(struct error *err, const char *field, const char *fmt, ...)
{
	va_list args;

	set_cause(err, ERR_INVALID, NULL, field);
	g_autofree char *subject = g_strconcat(*field ? err->field : "The input", " ", NULL);
	va_start(args, fmt);
	set_message(err, subject, fmt, args, "");
	va_end(args);
}

void error_set_errno(struct error *err, const char *fmt, ...)
{
	g_autofree char *reason = g_strconcat(": ", g_strerror(errno), ".", NULL);
	va_list args;

	va_start(args, fmt);
	set_message(err, "", fmt, args, reason);
	va_end(args);
	set_cause(err, ERR_INTERNAL, NULL, "");
}

void error_prefix(struct error *err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	set_message(err, "", fmt, args, err->message);
	va_end(args);
}

void error_nest_field(struct error *err, const char *fmt, ...)
{
	va_list args;

	if (!*err->field)
		return;
	va_start(args, fmt);
	g_autofree char *parent = g_strdup_vprintf(fmt, args);
	va_end(args);
	g_autofree char *field = g_strconcat(parent, ".", err->field, NULL);

	copy_text(err->field, sizeof(err->field), field);
	error_prefix(err, "%s.", parent);
}
