/* interrupt.h - Ctrl-C as something to wait for, for a command that must act on it. */
#pragma once

#include <stdbool.h>

/* While it is caught, Ctrl-C does not end the program. */
void interrupt_catch(bool is_caught);
/* Readable while a Ctrl-C has not been taken. -1 if none was ever caught. */
int interrupt_fd(void);
/* Whether Ctrl-C was pressed since the last call. */
bool interrupt_take(void);
