/*
 * transfer.h - moves files in and out of the sandbox, for jobs/sandbox/transfer.h.
 *
 * A transfer has the channel to itself and runs in the server's own process. It ends with a
 * result, or with a failure that holds the name of an errno.
 */
#pragma once

#include "jobs/toolserver/call.h"

void transfer_serve(const struct call *call);
