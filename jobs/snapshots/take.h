/* take.h - one pending snapshot, while the runner works on it. */
#pragma once

#include "core/settings.h"
#include "core/snapshot.h"
#include "jobs/sandbox/sandbox.h"

struct take {
	struct snapshot snapshot; /* gathers its figures, and the first thing that it lacks */
	struct id session_id;
	int64_t project;
	struct limits limits;
	struct sandbox *box;
	struct wakeup *wakeup;
};

/* Makes it partial. `path` is spelled. */
void take_note_gap(struct take *take, const char *path, const char *reason);
/* Stores how far it has come. Fails if it is no longer wanted. */
bool take_save(const struct take *take, struct error *err);
/* The sandbox's own name for a spelled path. The caller owns it. */
char *take_locate(const char *path);
