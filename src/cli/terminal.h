/*
 * terminal.h - printing text that an agent, or anyone else, may have written.
 *
 * Nothing that passes through here can steer a terminal, whether or not the output is one: it
 * loses every control character but newline and tab, and those that reorder text. All of it
 * flushes.
 */
#pragma once

#include <stdio.h>

#include "base/json.h"

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_NOTICE, STYLE_BAD };

/* Whether a person is reading, on a terminal that can move its cursor. */
bool terminal_is_screen(FILE *stream);
/* How many columns the text takes. */
int terminal_width_of(const char *text);

/* The style shows only on a screen, and not if NO_COLOR is set. */
void terminal_print_styled(FILE *stream, enum style style, const char *fmt, ...)
	G_GNUC_PRINTF(3, 4);
#define terminal_print(stream, ...) terminal_print_styled(stream, STYLE_PLAIN, __VA_ARGS__)
/* To standard error. An empty message has been reported already, and prints nothing. */
void terminal_print_error(const struct error *err);
/* To standard output, with a newline. Nothing is lost: what is unsafe is written as \uXXXX. */
void terminal_print_json(json_object *value, bool indented);
/* Spells what is unsafe or invisible as \uXXXX, for text to be judged. The caller owns it. */
char *terminal_reveal(const char *text, size_t size);

/* Fails if standard output did not take all that was printed, as on a full disk. */
bool terminal_check_output(struct error *err);
