/* seccomp_filter.h - the system calls that a sandbox does without. */
#pragma once

#include "base/error.h"

/* Writes the filter to `fd` as a BPF program. */
bool seccomp_filter_export(int fd, struct error *err);
