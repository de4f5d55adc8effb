/* manual.h - the manual page, written from the command table. */
#pragma once

#include <glib.h>

/* As roff, for man(1). */
void manual_write(GString *out);
