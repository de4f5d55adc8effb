/* interrupt.h - Ctrl-C as something to wait for, for a command that must act on it. */
#pragma once

#include <stdbool.h>

/* From now on, Ctrl-C does not end the program. */
void interrupt_catch(void);
/* Readable while a Ctrl-C has not been taken. -1 if they are not caught. */
int interrupt_fd(void);
/* Whether Ctrl-C was pressed since the last call. */
bool interrupt_take(void);
