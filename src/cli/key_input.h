/* key_input.h - taking a key from a user without an argument, which every other user could read. */
#pragma once

#include "base/error.h"

/* A line of standard input, which a terminal does not echo. The caller owns *out. */
bool key_input_read(char **out, struct error *err);

/* A provider's key, from one of the two options below. */
extern char *key_input_variable;
extern gboolean key_input_from_stdin;

/* clang-format off */
#define KEY_INPUT_OPTIONS \
	{ "api-key-env", 0, 0, G_OPTION_ARG_FILENAME, &key_input_variable, \
	  "The variable that holds the provider's key in the server's environment", "NAME" }, \
	{ "api-key-stdin", 0, 0, G_OPTION_ARG_NONE, &key_input_from_stdin, \
	  "Read the provider's key from standard input, to be stored sealed", NULL }
/* clang-format on */

/* The key, or "${NAME}". The caller owns *out, which is NULL if neither option was given. */
bool key_input_take(char **out, struct error *err);
/* The same, of only the variable, for an option of another name. */
bool key_input_refer(const char *option, char **out, struct error *err);
