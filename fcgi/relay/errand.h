/* errand.h - holds a client's connection until the runner has its answer. See core/notice.h. */
#pragma once

#include <uv.h>

#include "core/notice.h"

/* Takes over both descriptors. `answer` is the pipe, and is read to its end. */
void errand_await(uv_loop_t *loop, const struct errand_grant *grant, int connection, int answer);
