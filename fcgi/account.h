/* account.h - counts a request that has been answered, and logs it. */
#pragma once

#include "fcgi/request.h"

/* Reads that succeed are logged only for debugging. Nothing that the client wrote is logged. */
void account_for(const struct request *req, int64_t duration_us);
