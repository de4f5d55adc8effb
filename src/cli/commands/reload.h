/* reload.h - telling a person how the import of agent files went. */
#pragma once

#include "base/json.h"

/* Prints the files that did not load to standard error. Returns how many there were. */
size_t reload_print_problems(json_object *report);
