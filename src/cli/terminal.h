/* terminal.h - printing text that an agent, or anyone else, may have written. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Leaves out every control character but newline and tab, and flushes. */
void terminal_print(FILE *stream, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
/* Prints `cells`, a list of strings, in rows of `columns` that line up. */
void terminal_print_table(const GPtrArray *cells, unsigned columns);
