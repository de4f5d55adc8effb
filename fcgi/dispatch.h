/* dispatch.h - takes a request from its route to its response. */
#pragma once

#include "fcgi/request.h"

/*
 * Writes the response to `wire` once all that it tells of is on disk. For a stream or an errand
 * it writes nothing, and gives the relay a copy of `connection` instead.
 */
void dispatch(struct request *req, int connection, GString *wire);
