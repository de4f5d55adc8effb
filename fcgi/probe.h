/* probe.h - tests of the parts of the settings that need no network. */
#pragma once

#include "base/json.h"
#include "store/db.h"

/* Whether the runner's loop has turned lately. */
bool probe_runner(void);
/* On the disk that holds the state. One that does not say counts as having no limit. */
int64_t probe_free_bytes(void);
/* Writes the whole reply of a settings test, for any area but "model". */
bool probe_area(struct db *db, const char *area, json_object *settings, GString *out,
		struct error *err);
