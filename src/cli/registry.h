/*
 * registry.h - the workspaces that this user has registered, in $MANAGED_AGENTS_HOME.
 *
 * The file is replaced in one step, so readers need no lock. One that is damaged is an error and
 * is never overwritten: it may be the only record of where a workspace keeps its state.
 */
#pragma once

#include "base/json.h"
#include "core/workspace.h"

/* Starts as { .lock = -1 }. */
struct registry {
	char *path;
	int lock;
	json_object *document; /* whole, so that what other programs add to it is kept */
	json_object *entries;  /* the most recently opened first; borrowed */
};

/* A missing file is an empty registry. */
bool registry_read(struct registry *registry, struct error *err);
/* The same, and other writers wait until it is cleared. */
bool registry_edit(struct registry *registry, struct error *err);
bool registry_save(const struct registry *registry, struct error *err);
void registry_clear(struct registry *registry);
#define auto_registry __attribute__((cleanup(registry_clear)))

/* Borrows the entry with that id, else with that root, else the only one with that name. */
bool registry_find(const struct registry *registry, const char *key, json_object **out,
		   struct error *err);
/* Adds or updates the entry of a directory, and borrows it. A NULL keeps the value it has. */
bool registry_put(struct registry *registry, const char *directory, const char *name,
		  const char *data_dir, json_object **out, struct error *err);
void registry_mark_opened(struct registry *registry, json_object *entry);
void registry_remove(struct registry *registry, json_object *entry);

/*
 * Replaces a root that is no directory with that of the entry it names, and gives a state that
 * was not chosen the entry's. What is not registered stays as it is.
 */
bool registry_complete_paths(struct workspace_paths *chosen, struct error *err);
