/* target.h - from the name of a model, as an agent gives it, to whom to ask and how. */
#pragma once

#include "core/price.h"
#include "core/settings.h"

struct target {
	char *problem; /* why it cannot be asked, or NULL. With one, only `label` counts */
	char *label;   /* "provider/model" */
	struct connection connection;
	char *model;
	struct price price;

	int64_t context_window;
	int64_t max_output_tokens; /* or 0 */
	char *effort;
	char *thinking, *routing, *output_schema; /* JSON, or NULL */
};

/*
 * The model of that name, and then its fallbacks: an array of struct target, which the caller
 * owns. A name is `default`, a preset, PROVIDER/ID, VENDOR/ID, or an id that the workspace's own
 * provider knows, and is tried as each in that order.
 */
bool targets_resolve(struct db *db, int64_t project, const struct settings *settings,
		     const char *name, GArray **out, struct error *err);
void target_clear(void *target);

#define TARGET_UNPRICED                                                                            \
	"%s has no price, so its cost cannot be held to a budget. Set one with POST /v1/x/prices."

/* Whether it can be held to a budget. A provider's own figure never comes for a stream that is cut.
 */
bool target_is_priced(const struct target *target);
