/* prompt.h - asking the person at the terminal for a line, with editing and history. */
#pragma once

#include "base/error.h"

/* Whether there is such a person. If not, nothing else here may be called. */
bool prompt_is_possible(void);

/* The caller owns *out, which is NULL after Ctrl-D. Ctrl-C is a failure, if it is caught. */
bool prompt_read(const char *prompt, char **out, struct error *err);
/* Puts a line in the history, which lasts as long as the program. */
void prompt_remember(const char *line);
void prompt_close(void);
