/* probe.h - finding out whether a provider works, by asking it. */
#pragma once

#include "core/target.h"
#include "jobs/wakeup.h"

/*
 * Asks for a few tokens, or for the catalogue if the target has no model, and writes what came of
 * it as the reply to POST /v1/x/settings/test. Blocks.
 */
void probe_run(const struct target *target, struct wakeup *wakeup, GString *out);
