/*
 * serve.h - the life of a FastCGI process.
 *
 * It answers one request at a time: authenticate, validate, one short transaction, reply. It never
 * waits on the network and never spawns.
 */
#pragma once

#include "fcgi/intake.h"

/*
 * Returns an exit status once the supervisor has shut the listener down and no request is left on
 * it, or the listener's timeout has passed without one. `intake` is NULL in the pool.
 */
int serve(const struct intake *intake);
